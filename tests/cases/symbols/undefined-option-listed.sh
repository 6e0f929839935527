# A name that only -u mentions is listed as undefined, and imported if a library has it.
# @differs on lld gold: they list only what an object uses
compile main.c <<< 'int main(void) { return 0; }'
link main.o -Wl,-u,absent,-u,getpid,--gc-sections
run
has ' U absent' symbols
has getpid imports
lacks absent imports
