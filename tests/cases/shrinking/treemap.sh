# In a browser the treemap draws areas in proportion, opens a box, explains it, finds names and changes view.
# @differs on bfd lld gold: they lack the option
# @only x86_64: the page does not depend on the machine, and a browser is slow to start
compile main.c -ffunction-sections -fdata-sections <<'END'
const char large[60000] = {1}, odd[20000] = {1};
int user(int n) { return large[n] + odd[n]; }
int main(int n) { return user(n); }
END
objcopy --redefine-sym 'odd=</script><img src=x onerror=document.body.remove()>' main.o
link main.o -Wl,--gc-sections,--size-report=size.html
run
cat >> size.html <<'END'
<script>
const seen = [];
const frame = (name) => drawn.find(({ box }) => box.name.startsWith(name));
const area = (name) => frame(name).width * frame(name).height;
function point(type, name) {
  const [{ x, y }, { left, top }] = [frame(name), canvas.getBoundingClientRect()];
  canvas.dispatchEvent(new PointerEvent(type, { clientX: left + x + 6, clientY: top + y + 6 }));
}
seen.push(`images ${document.images.length}, ratio ${(area("large") / area("<")).toFixed(1)}`);
point("pointermove", "large");
seen.push(tip.textContent.split("\n").slice(0, 2).join(" in "));
point("click", "main.o");
seen.push([...byId("trail").children].map((step) => step.textContent).join("/"));
document.querySelector("[value=retainer]").click();
seen.push(`held by ${frame("large").box.parent.name}`);
byId("search").value = "larg";
byId("search").dispatchEvent(new Event("input"));
seen.push(byId("rows").textContent);
document.title = seen.join("; ");
</script>
END
browse() {
    chromium --headless --disable-gpu --no-sandbox --no-first-run --disable-sync --disable-background-networking \
        --disable-component-update --window-size=1400,900 --user-data-dir=profile --dump-dom size.html | grep -o '<title>.*</title>'
}
prints '<title>images 0, ratio 3.0; large in main.o; everything/(objects)/main.o; held by user; large58.6 KiB58.6 KiB</title>' browse
