# Scripts name or include each other 32 deep, and brackets nest 100 deep. Past that they are refused at once, as are
# scripts that multiply.
# @differs on bfd lld gold: the limit is ours
compile x.c -fPIC <<< 'int x;'
chain() { for depth in {2..33}; do echo "${1//BELOW/$((depth - 1)).ld}" > "$depth.ld"; done; }
repeat() { printf "%$2s" | sed "s/ /$1/g"; }

echo 'INPUT(x.o)' > 1.ld
chain 'INPUT(BELOW)'
silently ld -shared 32.ld
refuses 'more than 32 deep' -shared 33.ld
chain 'INPUT(BELOW BELOW)'
refuses 'more than 10000 times' -shared 32.ld
mkdir a b
echo 'INPUT(a/../fork.ld b/../fork.ld)' > fork.ld
refuses 'more than 10000 times' -shared fork.ld
echo "INPUT(\"$PWD/loop.o\")" > loop.o
refuses 'in a loop' -shared loop.o

chain 'INCLUDE BELOW'
silently ld -shared 33.ld
refuses 'more than 32 deep' -shared <(echo INCLUDE 33.ld)
chain 'INCLUDE BELOW INCLUDE BELOW'
refuses 'more than 4096 files are included' -shared 32.ld

echo "y = $(repeat '(' 100) 1 $(repeat ')' 100);" > deep.ld
silently ld -shared x.o deep.ld
for opening in '(' '~' 'ABSOLUTE(' '1 ? '; do
    echo "y = $(repeat "$opening" 100000) 1;" > deep.ld
    refuses 'deep\.ld:1:.*(nested more than 100|more than 1000 operands)' -shared x.o deep.ld
done
echo "y = $(repeat '1 + ' 100000) 1;" > long.ld
refuses 'more than 1000 operands' -shared x.o long.ld
echo "{ $(repeat 'extern "C" { ' 100000)" > versions
refuses 'nested more than 100' -shared x.o --version-script=versions
