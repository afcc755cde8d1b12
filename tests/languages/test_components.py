"""Vue and Svelte."""


def test_vue_script_setup_and_its_template(check):
    check("""
        === vue.config.js
        === src/cart.ts
        export class Item { price() {} }                    // @def price price
        export function load(): Item[] { return [] }        // @def load
        export function shown() {}                          // @def shown
        === src/Header.vue
        <template><h1 /></template>
        === src/Unimported.vue
        <template><p /></template>
        === src/ItemRow.vue
        <script setup>
        function focus() {}                                 // @def focus
        defineExpose({ focus })                             // @open -
        </script>
        === src/App.vue
        <template>
          <item-row />                                      <!-- @calls src/ItemRow.vue -->
          <header><Unimported /></header>                   <!-- @calls - @open Unimported -->
          <Header @close="save" />                          <!-- @calls src/Header.vue save -->
          <li :title="item.price()"
              v-for="(item, at) in items" :a @b="save(at)"> <!-- @calls save @references items -->
            {{ at < 2 && item.price() }}                    <!-- @calls price -->
            <br><b v-for="save in others" @click="save" />  <!-- @calls - -->
          </li>
          {{ item.price() }} {{ first.price() }}            <!-- @calls price @open price -->
          <ItemRow #default="{ shown }">{{ shown() }}</ItemRow> <!-- @calls src/ItemRow.vue -->
          <component :is="ItemRow" :save />                 <!-- @calls src/ItemRow.vue @references save -->
          <p v-pre>{{ shown() }}</p> save()                 <!-- @calls - -->
          <Transition v-if="shown()"><svg><path /></svg></Transition> <!-- @calls shown @open - -->
        </template>
        <docs>{{ <script>function sample() {}</script></docs>
        <script lang="ts">
        export function shared() {}                         // @def shared
        </script>
        <script setup lang="ts" generic="T extends Array<string>">
        import { ref } from "vue"
        import ItemRow from "@/ItemRow"                     // @imports src/ItemRow.vue
        import Header from "./Header.vue"
        import { Item, load, shown } from "./cart"
        defineProps<{ first: Item }>()
        const items = ref(load())                           // @def items @calls load
        const row = ref<InstanceType<typeof ItemRow>>()
        function save() {                                   // @def save
          items.value[0].price(); row.value.focus()         // @calls price focus
        }
        </script>
        === src/main.ts
        import App, { shared } from "./App.vue"             // @imports src/App.vue
        shared()                                            // @calls shared
    """)


def test_vue_options_are_the_instances_members(check):
    check("""
        === mixin.js
        export default { methods: { track() {} } }          // @def track track
        export function hidden() {}
        === Row.vue
        <template><p /></template>
        === List.vue
        <template>
          <my-row @click="add" />                           <!-- @calls Row.vue add -->
          {{ total }} {{ hidden() }}                        <!-- @references total @calls - @open hidden -->
          <a @click="track(); $emit('x')" />                <!-- @calls track @open - -->
        </template>
        <script>
        import Row from "./Row.vue"
        import tracking, { hidden } from "./mixin"
        export default defineComponent({
          components: { "my-row": Row },
          mixins: [tracking],
          computed: {
            total() { return this.add() },                  // @def total @calls add
          },
          mounted() { this.add(); this.$emit("x") },        // @calls add @open -
          methods: {
            add() { this.track() },                         // @def add @calls track
          },
        })
        </script>
    """)


def test_nuxt_and_declared_components_need_no_import(check):
    check("""
        === site/nuxt.config.ts
        export default defineNuxtConfig({ imports: { dirs: ["./stores"] } })
        === site/components/base/Button.vue
        === site/components/user/UserCard.vue
        === site/composables/user.ts
        export function useUser() { useCart() }             // @def user @calls cart
        === site/composables/deep/other.ts
        export function useDeep() {}
        === site/stores/cart.ts
        export function useCart() {}                        // @def cart
        === site/pages/index.vue
        <template>
          <BaseButton />                                    <!-- @calls site/components/base/Button.vue -->
          <lazy-user-card />                                <!-- @calls site/components/user/UserCard.vue -->
          <Button :a="useUser()" :b="useDeep()" />          <!-- @calls user @open Button useDeep -->
        </template>
        <script setup>
        import "~/stores/cart"                              // @imports site/stores/cart.ts
        </script>
        === other/components.d.ts
        export {}
        declare module "vue" {
          export interface GlobalComponents { Icon: typeof import("./Icon.vue")["default"] }
        }
        === other/Icon.vue
        === other/Page.vue
        <template>
          <Icon /><BaseButton :a="useUser()" />             <!-- @calls other/Icon.vue @open BaseButton useUser -->
        </template>
    """)


def test_svelte_scripts_blocks_and_stores(check):
    check("""
        === svelte.config.js
        const config = { kit: { alias: { $parts: "src/parts" } } };
        export default config;
        === src/lib/cart.ts
        import { writable } from "svelte/store";
        export class Item { price() {} }                    // @def price price
        export const chosen = writable(new Item());         // @def chosen
        export async function load(): Promise<Item[]> {}    // @def load
        export function tip(node) {}                        // @def tip
        === src/parts/Modal.svelte
        <script context="module">
          export function closeAll() {}                     // @def closeAll
        </script>
        <script>
          export function open() {}                         // @def open
          $: doubled = open();                              // @symbol doubled variable @calls open
        </script>
        === src/routes/+page.svelte
        <script lang="ts">
          import Modal, { closeAll, open } from "$parts/Modal.svelte";   // @imports src/parts/Modal.svelte
          import { Item, chosen, load, tip } from "$lib/cart";           // @imports src/lib/cart.ts
          let modal: Modal;
          let items = $state<Item[]>([]);                   // @open -
          $derived.by(() => items[0]).price();              // @calls price @open -
          function show() { modal.open(); closeAll() }      // @def show show @calls open closeAll
          open();                                           // @calls -
        </script>
        <svelte:head><script>function sample() {}</script></svelte:head>
        <Modal bind:this={modal} on:close={show} />         <!-- @calls src/parts/Modal.svelte show -->
        <a use:tip title="a {$chosen.price()} {'}'}">show()</a> <!-- @calls tip price @references chosen -->
        {#each items as item, at (item.id)}
          {@const same = item}
          <b onclick={() => same.price()}>{`}${at}`}</b>    <!-- @calls price -->
        {:else}
          {item.price()}                                    <!-- @calls - -->
        {/each}
        {#await load()}                                     <!-- @calls load -->
        {:then [first]}
          {#if first}a{:else if first.price()}b{:else}c{/if} <!-- @calls price -->
        {:catch show}
          {show()}                                          <!-- @calls - -->
        {/await}
        {#snippet row(item: Item)}                          <!-- @def row -->
          {item.price()}                                    <!-- @calls price @from row -->
        {/snippet}
        {@render row(items[0])}                             <!-- @calls row -->
        <Modal let:show><i onclick={show} /></Modal>        <!-- @calls src/parts/Modal.svelte -->
        <i onclick={show} {...items} />                     <!-- @calls show -->
        <style>a { color: red }</style>
    """)


def test_a_broken_template_costs_only_itself_and_is_listed(check, client):
    root = check("""
        === A.vue
        <script setup>
        function go() {}                                    // @def go
        </script>
        <template>
          <a :b="1 +" />
          <a @click="go" />                                 <!-- @calls go -->
        </template>
        === B.svelte
        <script>function go() {} go()</script>              <!-- @calls B.svelte#go -->
        <p>{go(
        === C.vue
        <template lang="pug">p {{ a }}</template>
    """)
    assert {each.file: each.reason for each in client.status(root).workspaces[0].details.problems} == {
        "A.vue": "syntax error at line 5",
        "B.svelte": "syntax error at line 2",
        "C.vue": "its template is in pug, which is not read",
    }
