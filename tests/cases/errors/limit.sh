# At most 20 errors are shown, the first ones, unless --error-limit says otherwise.
# @differs on bfd gold: they lack the option
seq -f '.data; .dc.a missing%g' 101 150 | compile many.s
shown() { fails ld -shared -z defs many.o "$@" && grep -c 'undefined symbol' messages; }
prints 20 shown
says missing101 missing120
prints 3 shown --error-limit=3
prints 50 shown --error-limit=0
