def app(script, body=""):
    """A page whose script may call `add(name)` for a row, and `load(path)` for a list of them."""
    return f"""<!doctype html><html><body><ul></ul>{body}<script>
const add = name => document.querySelector("ul").insertAdjacentHTML(
  "beforeend", `<li style="height: 2000px"><b>${{name}}</b> <i>$9.50</i></li>`);
const load = async path => (await (await fetch(path)).json()).forEach(add);
{script}</script></body></html>"""
