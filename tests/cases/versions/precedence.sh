# In a version script an exact name beats a pattern, a pattern beats `*`, and unmatched names stay global.
compile x.c -fPIC <<< 'int apple, apricot, avocado, banana, cherry;'
exported() { echo "$1" > versions && ld -shared x.o --version-script=versions && exports; }
prints 'apple@@V2 apricot@@V1 avocado@@V1 banana cherry' exported 'V1 { a*; }; V2 { apple; };'
prints 'apple@@V1 apricot@@V2 avocado@@V2 banana cherry' exported 'V1 { apple; }; V2 { a*; };'
prints 'apple@@V1 apricot@@V1 avocado@@V1 banana@@V2 cherry@@V2' exported 'V1 { a*; }; V2 { *; };'
prints 'apple@@V2 apricot@@V2 avocado@@V2 banana@@V1 cherry@@V1' exported 'V1 { *; }; V2 { a*; };'
prints 'apple@@V2 apricot@@V2 avocado@@V1 banana cherry' exported 'V1 { a*; }; V2 { ap*; };'
prints 'apricot avocado' exported '{ global: a*; local: apple; *; };'
prints 'apple banana cherry' exported '{ global: apple; local: a*; };'
prints 'banana cherry' exported '{ global: *; local: a*; };'
prints 'apple banana cherry' exported '{ global: [b-c]*; a???e; local: *; };'
prints 'apple' exported '{ global: "apple"; "b*"; local: *; };'
