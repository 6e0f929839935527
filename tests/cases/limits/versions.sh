# An output may define 16,382 versions.
# @differs on bfd lld gold: the limit is ours
compile x.c -fPIC <<< 'int x;'
{ seq -f 'V%g {};' 16381 && echo 'LAST { x; };'; } > versions
"$sluice" -shared x.o --version-script=versions -o libx.so
has 'VERDEFNUM.* 16383' dynamic libx.so
prints x@@LAST exports libx.so
echo 'MORE {};' >> versions
refuses 'more than 16382 symbol versions' -shared x.o --version-script=versions
