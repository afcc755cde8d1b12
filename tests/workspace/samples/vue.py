"""A Nuxt project, in which a file's place and a configuration decide where tags and names lead."""

FILES = {
    "nuxt.config.ts": [
        "export default defineNuxtConfig({})\n",
        "export default defineNuxtConfig({imports: {dirs: ['stores']}})\n",
        "export default {srcDir: 'elsewhere'}\n",
    ],
    "composables/user.ts": [
        "export function useUser() { return { save() {} } }\n",
        "export function useCart() {}\n",
        "export * from '~/stores/cart'\n",
    ],
    "stores/cart.ts": ["export function useCart() {}\n", "export function useUser() { return { save() {} } }\n"],
    "components/user/Card.vue": [
        "<script setup>function open() {}\ndefineExpose({open})</script>\n",
        "<script>export default {methods: {open() {}}}</script><template><a @click='open' /></template>\n",
        "<template><UserCard /><p>{{ useCart(\n",
    ],
    "pages/index.vue": [
        "<template><UserCard @a='user.save' />{{ useCart() }}</template><script setup>const user = useUser()</script>",
        "<script>import Card from '~/components/user/Card.vue'\n"
        "export default {extends: Card, components: {Card}}</script><template><Card @a='open' /></template>\n",
    ],
}
