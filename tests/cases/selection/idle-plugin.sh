# The plugin that gcc names on every link is not loaded when no input holds IR.
# @differs on bfd gold: they load it at once
compile start.c <<< 'void _start(void) {}'
silently ld -plugin absent.so -plugin-opt=-fresolution=absent.res start.o
