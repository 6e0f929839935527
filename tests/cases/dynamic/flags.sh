# Each -z keyword for the loader sets its bit.
compile x.c -fPIC <<< 'int x;'
sets() { ld -shared x.o -z "$1" && has "FLAGS_1.* $2( |$)" dynamic; }
sets global GLOBAL
sets initfirst INITFIRST
sets interpose INTERPOSE
sets nodefaultlib NODEFLIB
sets nodelete NODELETE
sets nodlopen NOOPEN
sets origin ORIGIN
has '\(FLAGS\).*ORIGIN' dynamic
on sluice,bfd sets globalaudit GLOBAUDIT
on sluice,bfd sets loadfltr LOADFLTR
on sluice,bfd sets nodump NODUMP
