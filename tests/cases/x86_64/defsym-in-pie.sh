# A PIE may call a name that --defsym has stubbed out with a number.
compile main.c <<< 'void stub(void); int main(int count, char **words) { if (count > 1) stub(); }'
link main.o -Wl,--defsym=stub=0
run
