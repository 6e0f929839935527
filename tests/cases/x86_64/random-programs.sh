# Random programs of C and C++ units, archives and libraries behave as they do when GNU ld links them.
# @differs on bfd lld gold: it compares Sluice with GNU ld
has '^40 programs .* agree' python3 -B "$harness_folder/../random/compare.py" --programs=40 --units=40 --folder=../random
