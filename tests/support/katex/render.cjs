// Reads [[latex, isDisplay], ...] as JSON, and prints the complaints of strict KaTeX as JSON.
const katex = require("katex");

const complaints = [];
for (const [latex, displayMode] of JSON.parse(require("fs").readFileSync(0, "utf8"))) {
  try {
    katex.renderToString(latex, { displayMode, strict: "error" });
  } catch (error) {
    complaints.push(`${latex}: ${error.message}`);
  }
}
console.log(JSON.stringify(complaints));
