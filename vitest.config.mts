import { defineConfig } from "vitest/config";

const project = (name: string, folder: string, testTimeout: number) => ({
  test: { name, include: [`${folder}/*.test.ts`], testTimeout, hookTimeout: testTimeout },
});

export default defineConfig({
  test: {
    projects: [
      project("api", "__test__", 120_000),
      project("package", "__test__/package", 120_000),
      project("large", "__test__/large", 900_000),
    ],
  },
});
