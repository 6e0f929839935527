# D's collector scans each module's PT_TLS block, so an object that only a thread-local holds survives it.
# @for phobos: static shared
# @for collect: gc-sections no-gc-sections
# @only x86_64: the compiler is installed for the host alone
cat > holder.d <<'END'
module holder;
class Node { long value; __gshared int finalised; this(long value) { this.value = value; } ~this() { if (value) finalised++; value = 0; } }
Node held;
void hold(long value) { held = new Node(value); }
long read() { return held.value; }
END
cat > main.d <<'END'
import core.memory, core.stdc.stdio, core.thread, holder;
Node own;
void make() { own = new Node(1); hold(2); foreach (n; 0 .. 1000) new Node(3); }
void wipeStack() { ubyte[65536] zeros; }
void check() {
    make();
    wipeStack();
    const before = Node.finalised;
    GC.collect();
    printf("%d %d %d\n", cast(int) own.value, cast(int) read(), Node.finalised - before > 900);
}
void main() { check(); new Thread(&check).start().join(); }
END
gdc() { command gdc -B"$ld_folder" -ffunction-sections -fdata-sections -Wl,--"$collect" "$@"; }
case $phobos in
    static) gdc -static-libphobos main.d holder.d ;;
    shared) gdc -shared-libphobos -shared -fPIC holder.d -o libholder.so
            gdc -shared-libphobos main.d -L. -lholder ;;
esac
prints $'1 2 1\n1 2 1' run
