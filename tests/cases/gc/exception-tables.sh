# Unwind records keep no function alive, but a live function keeps its exception table and what that names.
compile main.cc -ffunction-sections -fdata-sections <<'EOF'
struct Live {};
struct Dead {};
void raise() { throw Live(); }
void dead() { try { raise(); } catch (Dead) {} }
int main() { try { raise(); } catch (Live) { puts("caught"); } }
EOF
link_cxx main.o -Wl,--gc-sections
prints caught run
lacks 'Dead|_Z4dead' symbols
