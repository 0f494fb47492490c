import { defineConfig } from "vitest/config";

// One file at a time: each browser or model takes every core.
export default defineConfig({ test: { fileParallelism: false, testTimeout: 120_000, hookTimeout: 120_000 } });
