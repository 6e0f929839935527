# lld's -z force-ibt names each object that it marks as ready without its saying so. -z ibt is silent.
# @differs on bfd gold: they lack the keyword
compile plain.c -fPIC -fcf-protection=none <<< 'int plain(void) { return 1; }'
compile ready.c -fPIC -fcf-protection=full <<< 'int ready(void) { return 2; }'
succeeds ld -shared -z force-ibt plain.o ready.o
says 'plain.o.*IBT'
lacks ready.o cat messages
has IBT notes
on sluice silently ld -shared -z ibt plain.o ready.o
