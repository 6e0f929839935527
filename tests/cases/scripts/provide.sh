# PROVIDE defines only what is used and missing, and only then do the names in its expression matter.
source "$harness_folder/scripts.sh"
object fallback .text:ax:1
object own .text:ax:2
archive libfallback.a fallback.o
compile user.s <<< '.data; .dc.a handler'
echo 'PROVIDE(handler = middle); PROVIDE(middle = fallback_text); limit = DEFINED(own_text) ? own_text : 5;' > provide.ld
ld -e 0 own.o provide.ld libfallback.a
lacks 'fallback|handler' symbols a.out
prints "$(address own_text a.out)" address limit a.out
on sluice ld -e 0 user.o provide.ld libfallback.a
on sluice prints "$(on sluice address fallback_text a.out)" address handler a.out
on sluice has ' 0*5 A limit|^0*5 A limit' symbols a.out

# An alias has the type of what it stands for.
compile data.c <<< 'int variable = 1; __thread int local = 2; int main(void) { extern __thread int twin; return twin - 2; }'
link data.o -Wl,--defsym=other=variable,--defsym=twin=local
run
has 'OBJECT .* other$' readelf -sW "$output"
