# --sort-common orders common symbols by alignment.
# @differs on lld: it ignores the option
compile main.c -fcommon <<< 'short middle; char narrow; long long wide; int main(void) { printf("%d\n", narrow + middle + (int)wide); }'
link main.o -Wl,--sort-common
prints 0 run
holds "$(address wide) < $(address middle) && $(address middle) < $(address narrow)"
link main.o -Wl,--sort-common=ascending
holds "$(address wide) > $(address middle) && $(address middle) > $(address narrow)"
