# Makes a case's tools those of another machine, and runs that machine's programs. Sourced by the prelude.

tools=$SLUICE_TEST_FOLDER/tools
mkdir "$tools"
for tool in addr2line ar as g++ gcc gcc-ar ld.bfd ld.gold nm objcopy objdump ranlib size strip; do
    printf '#!/bin/sh\nexec %s "$@"\n' "$triple-$tool" > "$tools/$tool"
done
clang_flags=--target=$triple
# Debian's clang does not tell its own plugin which ABI it has compiled for.
[[ $machine != riscv64 ]] || clang_flags+=' $(case " $* " in *" -c "*) ;; *" -flto"*) echo -Wl,-plugin-opt=-target-abi=lp64d; esac)'
for tool in clang clang++; do
    printf '#!/bin/sh\nexec %s %s "$@"\n' "$(command -v "$tool")" "$clang_flags" > "$tools/$tool"
done
# A cross compiler looks for other linkers than its own by their full names.
ln -s "$(command -v ld.lld)" "$tools/$triple-ld.lld"
find "$tools" -type f -exec chmod +x {} +
PATH=$tools:$PATH

# An x86-64 kernel usually runs i386 programs itself.
[[ $machine == i386 ]] && /lib/ld-linux.so.2 --version &> /dev/null && return

# Only what the case has made needs the emulator. `env` may come first, to set variables for it.
run() {
    local settings=()
    (($#)) || set -- ./a.out
    if [[ $1 == env ]]; then
        for ((;;)); do shift; [[ $1 == *=* ]] || break; settings+=(-E "$1"); done
    fi
    [[ $1 != */* ]] || set -- "qemu-$emulator" -L "/usr/$triple" "${settings[@]}" "$@"
    LD_LIBRARY_PATH=$PWD "$@"
}

# The emulator has started the program already, and waits for gdb to let it go on.
debug() {
    local commands=() command socket=gdb.socket
    for command; do
        if [[ $command == run ]]; then
            LD_LIBRARY_PATH=$PWD timeout 100 "qemu-$emulator" -L "/usr/$triple" -g "$socket" ./a.out &
            while [[ ! -S $socket ]]; do sleep 0.05; done
            commands+=("set sysroot /usr/$triple" "set solib-search-path $PWD" "target remote $socket" continue)
        else
            commands+=("$command")
        fi
    done
    [[ ! -S $socket ]] || commands+=(kill)
    gdb-multiarch -nx -batch -iex 'set debuginfod enabled off' "${commands[@]/#/--eval-command=}" ./a.out 2>&1
    wait
    rm -f "$socket"
}
