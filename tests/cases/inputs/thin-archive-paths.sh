# A thin archive names its members from its own folder, or by absolute path.
mkdir -p tree/lib tree/objects
compile tree/objects/near.c <<< 'int near = 40;'
compile far.c <<< 'int far = 2;'
(cd tree && ar rcsT lib/libthin.a objects/near.o "$OLDPWD/far.o")
mv tree moved
compile main.c <<< 'extern int near, far; int main(void) { printf("%d\n", near + far); }'
link main.o -Lmoved/lib -lthin
prints 42 run
rm moved/objects/near.o
fails link main.o -Lmoved/lib -lthin
on sluice says 'libthin\.a' 'near\.o'
