# Without -rpath, the run path comes from LD_RUN_PATH. Perl's MakeMaker relies on it.
compile main.c <<< 'int main(void) {}'
LD_RUN_PATH=/opt/variable link main.o
has 'RUNPATH.*\[/opt/variable\]' dynamic
LD_RUN_PATH=/opt/variable link main.o -Wl,-rpath,/opt/option
has 'RUNPATH.*\[/opt/option\]' dynamic
