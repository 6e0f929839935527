# A map shows the output sections, the input sections in them and their symbols, at their real addresses.
compile main.c <<< 'int value(void); int main(void) { return value(); }'
compile value.c <<< 'int value(void) { return 0; }'
archive libvalue.a value.o
link main.o libvalue.a -Wl,-Map=link.map
hex() { printf '(0x)?0*%x' "$1"; }
has "$(hex "$(readelf -sW a.out | awk '$NF == "value" { print "0x" $2 }')") .* value$" cat link.map
has 'libvalue\.a\(value\.o\)' cat link.map
on sluice,lld has "^ *$(hex "$(section .text address)") .* $(hex "$(section .text size)") +[0-9]+ \.text$" cat link.map
has ' main$' link main.o libvalue.a -Wl,-M

mkdir maps
on sluice,bfd link main.o libvalue.a -Wl,-Map=maps
on sluice,bfd has ' main$' cat maps/a.out.map
on sluice,bfd link main.o libvalue.a -Wl,-Map=%.where
on sluice,bfd has ' main$' cat a.out.where
fails link main.o libvalue.a -Wl,-Map=absent/link.map
