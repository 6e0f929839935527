# A library's reference to a name in a version is an error if no module has the name in that version.
make_base() { echo "$1" > versions && library libbase.so -Wl,--version-script=versions <<< 'int moved(void) { return 0; } int stays;'; }
make_base 'V1 { stays; }; V2 { moved; };'
library libuser.so -L. -lbase <<< 'int moved(void); int user(void) { return moved(); }'
compile main.c <<< 'int user(void); int main(void) { return user(); }'
compile own.c <<< 'int moved(void) { return 0; }'
program() { link main.o -L. -Wl,-rpath-link,. -luser -lbase "$@"; }
program
run
for versions in 'V1 { moved; }; V2 { stays; };' 'V2 { global: stays; local: *; };'; do
    make_base "$versions"
    fails program
    says 'moved@V2' libuser.so
    succeeds program -Wl,--allow-shlib-undefined
    on sluice program own.o
    on sluice run
done
make_base 'V2 { stays; };'
on sluice program
on sluice run
