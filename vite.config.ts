import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";
import { VitePWA } from "vite-plugin-pwa";
import { thirdPartyNotices } from "./src/app/notices/plugin.ts";
import { preloadApp } from "./src/app/preload-plugin.ts";

const MEGABYTE = 1024 * 1024;

const offline = VitePWA({
  registerType: "prompt",
  injectRegister: false,
  // The pattern below already takes the icons.
  includeManifestIcons: false,
  manifest: {
    name: "Whence",
    short_name: "Whence",
    description: "A lineage notebook for spreadsheets that runs wholly in your browser.",
    display: "standalone",
    theme_color: "#1f4e5f",
    background_color: "#ffffff",
    icons: [
      { src: "icon.svg", sizes: "any", type: "image/svg+xml" },
      { src: "icon-192.png", sizes: "192x192", type: "image/png" },
      { src: "icon-512.png", sizes: "512x512", type: "image/png" },
      { src: "icon-maskable-512.png", sizes: "512x512", type: "image/png", purpose: "maskable" },
    ],
    file_handlers: [
      {
        action: "./",
        accept: {
          "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": [".xlsx"],
          "text/csv": [".csv"],
          // With application/zip, a desktop that goes by type would offer Whence for every zip.
          "application/x-whence-bundle": [".whence.zip"],
        },
      },
    ],
    // A second window on the same workspace would be read-only, and a navigation would end a run.
    launch_handler: { client_mode: "focus-existing" },
  },
  workbox: {
    // Every file, so that a new kind of asset cannot be missing offline. The plugin adds the manifest itself.
    globPatterns: ["**/*"],
    globIgnores: ["manifest.webmanifest"],
    // DuckDB's wasm is 34 MB. A larger file fails the build.
    maximumFileSizeToCacheInBytes: 64 * MEGABYTE,
    clientsClaim: true,
    inlineWorkboxRuntime: true,
  },
});

const notices = thirdPartyNotices();

export default defineConfig({
  base: "./",
  plugins: [svelte(), preloadApp(), notices.collect(), notices.write(), offline],
  worker: { format: "es", plugins: () => [notices.collect()] },
  build: { target: "es2023", reportCompressedSize: false, chunkSizeWarningLimit: 2000 },
});
