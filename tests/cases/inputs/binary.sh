# After -b binary a file is data, whatever it holds, and has symbols named after its path.
# @for kind: static pie
mkdir data
printf 'INPUT(x)' > data/a-b.txt
: > empty
compile main.c <<'END'
extern char _binary_data_a_b_txt_start[], _binary_data_a_b_txt_end[], _binary_empty_start[], _binary_empty_end[];
int main(void) {
    _binary_data_a_b_txt_start[6] = 'y';
    fwrite(_binary_data_a_b_txt_start, 1, _binary_data_a_b_txt_end - _binary_data_a_b_txt_start, stdout);
    return ADDRESS(_binary_empty_start) != ADDRESS(_binary_empty_end);
}
END
elf=$(objdump -f main.o | awk '/file format/ { print $NF }')
on lld eval elf=default
link -Wl,-b,binary,data/a-b.txt,empty,-b,$elf,-z,noexecstack main.o
prints 'INPUT(y)' run
has '0008 A _binary_data_a_b_txt_size' symbols
