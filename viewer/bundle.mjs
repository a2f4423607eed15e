// Usage: node viewer/bundle.mjs OUTPUT.cpp
// Bundles the viewer into the two halves of a page, as C++ string literals. The documents go between them.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));

/** @param {string} text */
const allowed = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** @param {string} text */
const literal = (text) => `R"spent_page(${text})spent_page"`;

if (!existsSync(join(root, "node_modules/esbuild"))) {
  execFileSync("npm", ["ci", "--omit=dev", "--ignore-scripts"], { cwd: root, stdio: "inherit" });
}
const { build } = await import("esbuild");
const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["viewer/src/main.tsx"],
  outdir: "unused",
  write: false,
  bundle: true,
  minify: true,
  target: "es2022",
});

/** @param {string} extension */
const bundled = (extension) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
// Inside a script element "<!--" changes how HTML is parsed. esbuild itself takes care of "</script".
const script = bundled(".js").replaceAll("<!--", "\\x3c!--");
const style = bundled(".css");

const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
const icon = encodeURIComponent(
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#d9661f" d="M1 2h14v3H1zm0 4.5h10v3H1zM1 11h5v3H1z"/></svg>',
);
const before = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>spent report</title>
<link rel="icon" href="data:image/svg+xml,${icon}">
<style>${style}</style>
</head>
<body>
<div id="app"></div>
<noscript>This report needs JavaScript. It makes no request: all its data is in this file.</noscript>
<script type="application/json" id="documents">`;
const after = `</script>
<script>${script}</script>
</body>
</html>
`;

writeFileSync(
  process.argv[2],
  `#include "views/html/page.h"

namespace spent::views::html {
using namespace std::string_view_literals;
const std::string_view kPageBefore = ${literal(before)}sv;
const std::string_view kPageAfter = ${literal(after)}sv;
}
`,
);
