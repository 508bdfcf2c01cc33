// snapshot writes the page as HTML that needs no scripts and no style sheets. Each element has, as its own style,
// the computed values that bear on whether its text is seen. Extraction judges those as it does any page's.
/** @param {number} limit */
// oxlint-disable-next-line no-unused-vars
function snapshot(limit) {
  /** @typedef {Record<string, string>} Declarations */
  const dropped = new Set(["style", "noscript", "template", "noembed", "noframes"]);
  const empty = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
  // A script can nest these in ways that a parser would undo, moving text out of what hides it.
  const closesParagraph = "div,p,ul,ol,dl,pre,table,section,article,blockquote,figure,form,hr,h1,h2,h3,h4,h5,h6,iframe";
  const inlineTags = "span,a,b,strong,i,em,small,code,label,time";
  /** @type {string[]} */
  const parts = [];
  let size = 0;

  /** @param {string} text */
  const escape = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&quot;");
  /** @param {string} text */
  const write = (text) => {
    size += text.length;
    if (size <= limit) parts.push(text);
  };

  /** @param {CSSStyleDeclaration} style */
  function inheritedOf(style) {
    return {
      color: style.webkitTextFillColor,
      "font-size": style.fontSize,
      visibility: style.visibility,
      "text-indent": style.textIndent,
      "text-shadow": style.webkitTextStrokeWidth === "0px" ? style.textShadow : "1px",
      "white-space": style.whiteSpace,
      "color-scheme": style.colorScheme,
    };
  }

  // A drawing is shown as a file of its own, without the page's style sheets.
  /** @param {CSSStyleDeclaration} style */
  function paintOf(style) {
    const properties = `fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray marker-start marker-end
      text-anchor text-align dominant-baseline font-family`;
    return Object.fromEntries(properties.split(/\s+/).map((property) => [property, style.getPropertyValue(property)]));
  }

  /** @param {CSSStyleDeclaration} style */
  function boxOf(style) {
    /** @type {Declarations} */
    const box = {};
    /** @param {string} usual @param {string[]} properties */
    const unless = (usual, ...properties) => {
      for (const property of properties) {
        const value = style.getPropertyValue(property);
        if (value !== usual) box[property] = value;
      }
    };
    if (style.display === "none") box.display = "none";
    if (style.backgroundImage !== "none") box["background-image"] = "url()";
    if (style.transitionDuration !== "0s") box.transition = style.transitionProperty;
    unless("1", "opacity");
    unless("rgba(0, 0, 0, 0)", "background-color");
    unless("border-box", "background-clip");
    unless("visible", "content-visibility", "overflow");
    if (style.boxShadow.includes("inset")) box["box-shadow"] = "inset";
    unless("none", "filter", "clip-path", "scale", "translate", "animation-name");
    unless("static", "position");
    if (box.position) unless("auto", "clip", "left", "top");
    if (box.overflow || box.clip || box["clip-path"]) {
      unless("auto", "width", "height");
      unless("0px", "padding-top", "padding-bottom");
    }
    if (style.marginLeft.startsWith("-") || style.marginTop.startsWith("-")) unless("0px", "margin-left", "margin-top");
    if (style.transform.startsWith("matrix")) {
      const { a, b, c, d, e, f } = new DOMMatrix(style.transform);
      box.transform = `translate(${e}px,${f}px) scale(${Math.hypot(a, b)},${Math.hypot(c, d)})`;
    }
    return box;
  }

  /** @param {CSSStyleDeclaration} style */
  const isOutOfFlow = (style) => style.position === "absolute" || style.position === "fixed";

  // Its ::before or ::after may be laid behind an element's text. A lower one is an underline or a bullet.
  /** @param {HTMLElement} element */
  function hasBackdrop(element) {
    return ["::before", "::after"].some((part) => {
      const style = getComputedStyle(element, part);
      if (style.content === "none" || !isOutOfFlow(style) || !(parseFloat(style.height) >= 16)) return false;
      return style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
    });
  }

  // A theme's bold or italic means nothing, so only an element's own counts.
  /** @param {HTMLElement} element @param {CSSStyleDeclaration} style */
  function typographyOf(element, style) {
    /** @type {Declarations} */
    const found = {};
    for (const property of ["font-weight", "font-style", "font-family", "user-select"]) {
      const value = element.style?.getPropertyValue(property);
      if (value) found[property] = value;
    }
    if (element.matches("del,s,strike,sub,sup")) return found;
    if (style.textDecorationLine.includes("line-through")) found["text-decoration"] = "line-through";
    if (["sub", "super"].includes(style.verticalAlign)) found["vertical-align"] = style.verticalAlign;
    return found;
  }

  /**
   * @param {HTMLElement} element @param {CSSStyleDeclaration} style
   * @param {Declarations} inherited @param {Declarations} outer
   */
  function styleOf(element, style, inherited, outer) {
    const own = { ...boxOf(style), ...typographyOf(element, style) };
    for (const [property, value] of Object.entries(inherited)) {
      if (value !== outer[property]) own[property] = value;
    }
    if (element.hasAttribute("transform")) delete own.transform;
    if (hasBackdrop(element)) own["background-image"] = "url()";
    if (isOutOfFlow(style)) own.height = style.height;
    // What is in a frame does not inherit this.
    if (element.localName === "iframe" && style.visibility !== "visible") own.display = "none";
    if (element.localName === "a") own.color = inherited.color;
    if (element.localName === "code") delete own["white-space"];
    if (own["white-space"]?.startsWith("pre")) own["font-family"] = style.fontFamily;
    return Object.entries(own)
      .map((entry) => entry.join(":"))
      .join(";");
  }

  /** @param {HTMLElement} element @param {CSSStyleDeclaration} style */
  function attributesOf(element, style) {
    let text = "";
    for (let { name, value } of element.attributes) {
      if (name === "style" || (name === "hidden" && style.display !== "none") || !/^[\w:.-]+$/.test(name)) continue;
      if (name === "href" || name === "src") {
        if (value.startsWith("data:") && value.length > 1000 && size + value.length > limit / 2) continue;
        const resolved = Reflect.get(element, name);
        if (element.ownerDocument !== document && typeof resolved === "string") value = resolved;
      }
      text += ` ${name}="${escape(value)}"`;
    }
    return text;
  }

  /** @param {HTMLElement & Partial<HTMLSlotElement>} element */
  function childrenOf(element) {
    const assigned = element.assignedNodes?.() ?? [];
    return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
  }

  // partingOf gives what sets an inline tag apart from its neighbours, where only its style does that.
  /** @param {Node} node @param {CSSStyleDeclaration} around */
  function partingOf(node, around) {
    const element = /** @type {HTMLElement} */ (node);
    if (!element.matches?.(inlineTags)) return "";
    const style = getComputedStyle(element);
    if (!/^(block|flex|grid|table-row)$/.test(style.display) || isOutOfFlow(style) || style.float !== "none") return "";
    if (around.display.endsWith("grid")) return around.gridTemplateColumns.includes(" ") ? " " : "<br>";
    if (!around.display.endsWith("flex") || around.flexDirection === "column") return "<br>";
    return parseFloat(around.columnGap) > 0 ? " " : "";
  }

  /** @param {Iterable<Node>} children @param {CSSStyleDeclaration} style @param {Declarations} inherited */
  function visitChildren(children, style, inherited) {
    const keepsLines = style.whiteSpace.startsWith("pre");
    let lineIsOpen = false;
    let partingBefore = "";
    for (const child of children) {
      if (size > limit) return;
      const text = child.nodeType === Node.COMMENT_NODE ? "" : (child.textContent ?? "");
      const element = /** @type {Partial<HTMLElement>} */ (child);
      if (element.matches?.(`br,li,${closesParagraph}`)) {
        lineIsOpen = false;
      } else if (keepsLines ? text : text.trim()) {
        const parting = partingOf(child, style);
        if (lineIsOpen && !(keepsLines && text.startsWith("\n"))) write(parting || partingBefore);
        lineIsOpen = !(keepsLines && text.endsWith("\n")) && child.lastChild?.nodeName !== "BR";
        partingBefore = parting;
      }
      visit(child, inherited);
    }
  }

  // A div within a sentence is no block.
  /** @param {HTMLElement} element @param {CSSStyleDeclaration} style */
  function isInlineDiv(element, style) {
    if (element.localName !== "div" || !style.display.startsWith("inline")) return false;
    const besideText = [element.previousSibling, element.nextSibling].some(
      (node) => node?.nodeType === Node.TEXT_NODE && node.textContent?.trim(),
    );
    return besideText && !element.querySelector(closesParagraph);
  }

  /** @param {Element} element */
  const isDrawing = (element) => (element.closest("svg")?.getBoundingClientRect().width ?? 0) > 64;

  // A frame's nodes are no instances of this window's classes, so their type is told by number.
  /** @param {Node} node @param {Declarations} outer */
  function visit(node, outer) {
    if (node.nodeType === Node.TEXT_NODE) write(escape(node.textContent ?? ""));
    if (node.nodeType === Node.ELEMENT_NODE) visitElement(/** @type {HTMLElement} */ (node), outer);
  }

  /** @param {HTMLElement & { type?: string, contentDocument?: Document }} node @param {Declarations} outer */
  function visitElement(node, outer) {
    if (dropped.has(node.localName) || node.matches("link[rel~=stylesheet i],meta[http-equiv]")) return;
    const style = getComputedStyle(node);
    if (node.localName === "script") {
      const data = /^(application\/ld\+json|math\/)/.test(node.type ?? "")
        ? node.textContent.replaceAll("</", "<\\/")
        : "";
      write(`<script${attributesOf(node, style)}>${data}</script>`);
      return;
    }
    const framed = node.contentDocument?.body;
    const standsIn =
      framed ||
      (node.matches("body,frameset") && node !== document.body) ||
      (node.localName === "p" && node.querySelector(closesParagraph));
    let tag = standsIn ? "div" : node.matches("frameset") ? "body" : node.localName;
    if (isInlineDiv(node, style)) tag = "span";
    const inherited = { ...inheritedOf(style), ...(isDrawing(node) && paintOf(style)) };
    const own = styleOf(node, style, inherited, outer);
    write(`<${tag}${framed ? "" : attributesOf(node, style)}${own && ` style="${escape(own)}"`}>`);
    if (empty.has(tag)) return;
    visitChildren(framed ? [framed] : childrenOf(node), style, inherited);
    write(`</${tag}>`);
  }

  write("<!DOCTYPE html>");
  if (document.documentElement) visit(document.documentElement, {});
  return size > limit ? { tooLarge: true } : { url: location.href.slice(0, 16384), markup: parts.join("") };
}
