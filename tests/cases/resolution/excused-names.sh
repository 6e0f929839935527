# --ignore-unresolved-symbol excuses one name, in objects and libraries. --weak-unresolved-symbols makes them all weak.
# @differs on lld gold: they lack the first
library libx.so <<< 'void for_library(void); void unused(void) { for_library(); }'
compile main.c -fPIC <<< 'void absent(void); int main(int count, char **words) { if (count > 1) absent(); }'
fails link main.o -Wl,--no-as-needed libx.so -Wl,--ignore-unresolved-symbol=absent
says for_library
fails link main.o -Wl,--ignore-unresolved-symbol=other
silently link main.o -Wl,--no-as-needed libx.so -Wl,--ignore-unresolved-symbol={absent,for_library}
on sluice silently link main.o -Wl,--weak-unresolved-symbols,-z,now
on sluice has ' w absent' symbols
on sluice run
