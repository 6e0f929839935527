# A D program runs its module constructors, which it finds between __start_minfo and __stop_minfo, collects
# garbage without losing what thread-local variables hold, and catches exceptions.
# @for runtime: -shared-libphobos -static-libphobos
# @only x86_64: the compiler is installed for the host alone
cat > main.d <<'EOF'
import core.memory, core.stdc.stdio;
int[] kept;
static this() { kept = [40, 2]; }
void main() {
    GC.collect();
    foreach (i; 0 .. 100) new int[2];
    try throw new Exception("caught");
    catch (Exception e) printf("%s %d\n", e.msg.ptr, kept[0] + kept[1]);
}
EOF
gdc -B"$ld_folder" main.d "$runtime" -Wl,--gc-sections
prints 'caught 42' run
