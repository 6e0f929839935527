# Links of these shapes end, at a size where a quadratic step would take minutes and recursion the whole stack.
# @differs on bfd lld gold: they make no such promise
# @for shape: archives-backwards members-backwards members-by-turns versioned-imports sections-gc
python3 -B "$harness_folder/../growth/ratios.py" --untimed "$shape"
