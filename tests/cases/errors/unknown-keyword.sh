# An unknown keyword of -z draws a warning, as builds pass those of other systems' linkers.
# @differs on gold: it fails
compile main.c <<< 'int main(void) { return 0; }'
succeeds link main.o -Wl,-z,noexecstak
says 'warning.*noexecstak'
on sluice says 'did you mean -z noexecstack'
run
on sluice,lld fails link main.o -Wl,-z,noexecstak,--fatal-warnings
