# A build id has the length of its style, is the same for the same link, and changes with any content.
id() { link main.o "$@" && notes | sed -n 's/.*Build ID: //p'; }
program() { compile main.c <<< "char data[3 << 20] = {[$1] = 1}; int main(void) { return 0; }"; }
program 0
prints '' id -Wl,--build-id,--build-id=none
prints 0123abcdef45a678 id -Wl,--build-id=0x0123ABcdef45a678
has '^[0-9a-f]{32}$' id -Wl,--build-id=md5
has '^[0-9a-f]{40}$' id -Wl,--build-id=sha1
on sluice,bfd has '^[0-9a-f]{40}$' id -Wl,--build-id
on sluice has '^[0-9a-f]{64}$' id -Wl,--build-id=sha256
for option in --build-id --build-id=sha1; do
    program 0
    first=$(id -Wl,"$option")
    prints "$first" id -Wl,"$option"
    program '(3 << 20) - 1'
    lacks "$first" id -Wl,"$option"
done
run

export SLUICE_TEST_AUDITS=lint
first=$(id -Wl,--build-id=uuid)
has '^[0-9a-f]{32}$' echo "$first"
lacks "$first" id -Wl,--build-id=uuid
