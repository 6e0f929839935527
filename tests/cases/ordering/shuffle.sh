# Shuffled or reversed sections still make a working program. Constructors trade places only within a priority.
# @for kind: no-pie pie
# @differs on bfd gold: it lacks the options
for object in a:101 b:102; do
    name=${object%:*}
    compile $name.c -ffunction-sections -DPRIORITY="${object#*:}" -DNAME="\"$name\"" <<'END'
__attribute__((constructor)) static void plain(void) { printf("%s ", NAME); }
__attribute__((constructor(PRIORITY))) static void numbered(void) { printf("%d ", PRIORITY); }
END
done
{
    seq 1 12 | sed 's/.*/int f&(void) { return &; }/'
    echo 'int main() { try { throw f1() + f12(); } catch (int sum) { printf("%d\n", sum); } }'
} | compile main.cc -ffunction-sections
order() { nm -nC a.out | sed -n 's/.* T f\([0-9]*\)()/\1/p' | xargs; }
shuffled() { link_cxx main.o a.o b.o "${@/#/-Wl,}" && has '^101 102 (a b|b a) 13$' run && order; }

prints '12 11 10 9 8 7 6 5 4 3 2 1' shuffled '--shuffle-sections=*=-1'
prints '101 102 b a 13' run
prints '1 2 3 4 5 6 7 8 9 12 11 10' shuffled '--shuffle-sections=.text._Z3*=-1'
seeded=$(shuffled '--shuffle-sections=*=7')
prints "$seeded" shuffled '--shuffle-sections=*=7'
lacks "^($seeded|$(seq -s ' ' 12))\$" shuffled '--shuffle-sections=*=8'
fails link_cxx main.o -Wl,--shuffle-sections='*=often'

# mold's forms.
on sluice prints '12 11 10 9 8 7 6 5 4 3 2 1' shuffled --reverse-sections
on sluice prints "$seeded" shuffled --shuffle-sections=7
