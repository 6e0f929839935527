# A Fortran program shares a COMMON block with a library or an archive, whose BLOCK DATA member initialises it.
# @only x86_64: the compiler is installed for the host alone
printf '%s\n' 'block data' 'common /shared/ n' 'data n /40/' 'end' > data.f90
printf '%s\n' 'subroutine add' 'common /shared/ n' 'n = n + 2' 'end' > add.f90
printf '%s\n' 'common /shared/ n' 'call add' "print '(i0)', n" 'end' > main.f90
gfortran -c -fPIC data.f90 add.f90
archive libx.a data.o add.o
gfortran -B"$ld_folder" -shared data.o add.o -o libx.so
for inputs in libx.so libx.a 'libx.a -static'; do
    gfortran -B"$ld_folder" main.f90 $inputs
    prints 42 run
done
