import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [svelte()],
  build: {
    outDir: '../backend/capsight/api/static',
    emptyOutDir: true,
    // The content security policy allows files from the server only, and no data: URLs.
    assetsInlineLimit: 0,
    license: { fileName: 'licenses.txt' },
  },
});
