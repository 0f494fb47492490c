/** Loads the native runtime, whose own errors are a stack trace about a missing module. */
import { createRequire } from "node:module";

export function loadOnnxRuntime(): typeof import("onnxruntime-node") {
  try {
    return createRequire(import.meta.url)("onnxruntime-node");
  } catch (cause) {
    const reason = reasonFor(cause as NodeJS.ErrnoException, process);
    throw new Error(`The command line cannot run its models here. ${reason} The browser extension does not need it.`, {
      cause,
    });
  }
}

export function reasonFor(
  { code, message }: Pick<NodeJS.ErrnoException, "code" | "message">,
  { platform, arch }: Pick<NodeJS.Process, "platform" | "arch">,
): string {
  if (code === "MODULE_NOT_FOUND" && message.includes("onnxruntime_binding.node")) {
    return platform === "darwin"
      ? "onnxruntime-node has no build for Intel Macs. On Apple silicon, install the arm64 build of Node."
      : `onnxruntime-node has no build for ${platform} on ${arch}.`;
  }
  if (code === "ERR_DLOPEN_FAILED" && platform === "win32")
    return `onnxruntime-node needs a current Microsoft Visual C++ runtime: https://aka.ms/vs/17/release/vc_redist.${arch}.exe`;
  return `onnxruntime-node did not load: ${message.split("\n")[0]}.`;
}
