# _DYNAMIC is the address of the dynamic section, and is null in a static program.
# @for kind: static static-pie pie shared
compile main.c <<< 'extern WEAK char _DYNAMIC[]; int main(void) { puts(_DYNAMIC ? "dynamic" : "static"); }'
link main.o
if [[ $kind == static ]]; then
    prints static run
else
    prints dynamic run
    holds "$(address _DYNAMIC) == $(segment DYNAMIC address)"
fi
