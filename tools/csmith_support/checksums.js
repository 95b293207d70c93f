// Reads paths of modules, one a line. Prints V8's checksum for each, or "trap".
const fs = require("fs");

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const {checksum} = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(path))).exports;
  try {
    console.log(BigInt.asUintN(64, checksum()).toString());
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    console.log("trap");
  }
}
