"""A SvelteKit project, in which aliases, stores and exports decide where the markup's calls lead."""

FILES = {
    "svelte.config.js": [
        "export default {}\n",
        "export default {kit: {alias: {$parts: 'src/parts'}}}\n",
        "export default {kit: {files: {lib: 'src/parts'}}}\n",
    ],
    "src/lib/cart.ts": [
        "import {writable} from 'svelte/store'\nclass A { save() {} }\nexport const cart = writable(new A())\n",
        "export {cart} from '$parts/cart'\n",
    ],
    "src/parts/cart.ts": ["export const cart = {save() {}}\n", "export function cart() {}\n"],
    "src/parts/Modal.svelte": [
        "<script module>export function close() {}</script>\n<script>export function open() {}</script>\n",
        "<script module>export function open() {}</script>\n<script>export function close() {}</script>\n",
    ],
    "src/Page.svelte": [
        "<script lang='ts'>import {cart} from '$lib/cart'\nimport Modal, {close} from './parts/Modal.svelte'\n"
        "let modal: Modal</script>\n<Modal onclose={close} />{$cart.save()}{modal.open()}\n",
        "<script>import Modal from '$parts/Modal.svelte'</script>\n{#if a}<Modal />\n",
    ],
}
