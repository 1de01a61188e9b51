/** `shrink.js FROM TO [FOLDER]` makes a module smaller. With a folder, it splits the studio's parts off into that. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

import binaryen from "binaryen";

import { PARTS, dropParts, keepPart } from "./split.js";

/** The functions that Rust panics through, by the ends of their mangled names. */
const PANICS = /9panicking|_fail(ed)?(17h|$)|capacity_overflow|handle_alloc_error|raw_vec12handle_error/;

/**
 * Blanks the places that panics would name: each source file's path, and each record of its address and length,
 * a line and a column.
 *
 * @param {Buffer} bytes A module.
 */
function blankPlaces(bytes) {
  const parsed = binaryen.readBinary(bytes);
  const { offset, data } = parsed.getDataSegmentInfo(parsed.getDataSegmentByIndex(0));
  parsed.dispose();
  const constants = Buffer.from(data);
  const start = bytes.indexOf(constants);
  for (let at = 0; at + 16 <= constants.length; at += 4) {
    const path = constants.readUInt32LE(at) - offset;
    const end = path + constants.readUInt32LE(at + 4);
    if (path < 0 || end - path < 4 || end - path > 300) continue;
    if (!/^[\w./+-]+\.rs\0$/.test(constants.toString("latin1", path, end + 1))) continue;
    bytes.fill(0, start + at, start + at + 16).fill(0, start + path, start + end);
  }
  return bytes;
}

const [from, to, folder] = process.argv.slice(2);
const { MutableGlobals, NontrappingFPToInt, SIMD128, BulkMemory, BulkMemoryOpt, SignExt } = binaryen.Features;
const features = MutableGlobals | NontrappingFPToInt | SIMD128 | BulkMemory | BulkMemoryOpt | SignExt;
const bytes = blankPlaces(readFileSync(from));

function read() {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(features | binaryen.Features.ReferenceTypes | binaryen.Features.CallIndirectOverlong);

  // The module has no way to print, so a panic can only trap. Trapping at once spares the code that words a message.
  const functions = Array.from({ length: module.getNumFunctions() }, (_, at) =>
    module.getFunctionByIndex(at),
  );
  const panics = functions.filter((one) => PANICS.test(binaryen.Function.getName(one)));
  assert.ok(panics.length > 0, `${from} has lost its names`);
  for (const one of panics) binaryen.Function.setBody(one, module.unreachable());
  return module;
}

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
binaryen.setZeroFilledMemory(true);
// The step's inner loops are functions of their own on purpose: inlined, they take a tenth longer.
binaryen.setOneCallerInlineMaxSize(100);

/** @type {(module: binaryen.Module, file: string) => void} */
function write(module, file) {
  module.runPasses(["remove-unused-module-elements", "inlining"]);
  module.optimize();
  // Copies of one generic function are alike, and compress best as neighbours.
  module.runPasses(["reorder-functions-by-name", "strip-debug", "strip-producers", "strip-target-features"]);
  assert.ok(module.validate());
  writeFileSync(file, module.emitBinary());
}

const main = folder ? dropParts(read()) : read();
write(main, to);
for (const part of folder ? Object.keys(PARTS) : [])
  write(keepPart(read(), part, main), `${folder}/${part}.wasm`);
