# Links that race to one path all succeed, and leave one whole file.
# @differs on bfd gold: they write in place
# @differs on gnu-script: it compares with links that do not go through `ld`
for number in 1 2; do
    compile $number.c <<< "char data[$number << 20] = {$number}; void _start(void) {}"
    ld $number.o -o $number.whole
done
mkdir out
for round in {1..10}; do
    ((round % 2)) || rm out/program
    links=()
    for number in 1 2 1 2; do "$sluice" $number.o -o out/program & links+=($!); done
    for process in "${links[@]}"; do wait "$process"; done
    cmp -s 1.whole out/program || cmp 2.whole out/program
    prints program ls -A out
done
