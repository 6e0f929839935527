# --warn-common warns when a common symbol meets another or a definition, and not when it is alone.
compile main.c -fcommon <<< 'int twice, early, alone; int late = 1; int main(void) { return 0; }'
compile other.c -fcommon <<< 'int twice, late; int early = 1;'
silently link main.o other.o
succeeds link main.o other.o -Wl,--warn-common
says 'multiple common of .?twice' 'early.*overrid' 'late.*overrid'
lacks alone cat messages
fails link main.o other.o -Wl,--warn-common,--fatal-warnings
