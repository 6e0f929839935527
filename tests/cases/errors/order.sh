# All undefined symbols are reported, in the order of the inputs, whatever the schedule.
names=(m c x a q f z b)
for name in "${names[@]}"; do compile "$name.c" -fPIC <<< "void no_$name(void); void $name(void) { no_$name(); }"; done
reported() { grep -o 'no_[a-z]' messages | uniq | cut -c4 | xargs; }
fails ld -shared -z defs "${names[@]/%/.o}"
prints "${names[*]}" reported
for seed in 1 2 3 4 5; do
    on sluice fails ld -shared -z defs "${names[@]/%/.o}" --threads="$seed" --schedule=random:"$seed"
    prints "${names[*]}" reported
done
