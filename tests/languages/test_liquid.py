"""Liquid's templates, variables and schemas."""


def test_templates_are_found_in_their_own_theme(check):
    check("""
        === shop/snippets/card.liquid
        === shop/sections/card.liquid
        === shop/blocks/text.liquid
        === other/snippets/price.liquid
        === shop/layout/theme.liquid
        {%- render 'card', title: a -%}                     <!-- @calls shop/snippets/card.liquid -->
        {% include "card" %}                                <!-- @imports shop/snippets/card.liquid -->
        {% section 'card' %}                                <!-- @calls shop/sections/card.liquid -->
        {% content_for 'block', type: 'text', id: 'a' %}    <!-- @calls shop/blocks/text.liquid -->
        {% render 'price' %}{% render chosen %}             <!-- @calls - @open price chosen -->
        {% comment %}{% render 'card' %}{% endcomment %}    <!-- @calls - -->
        {% raw %}{% render 'card' %}{% endraw %} render 'card' <!-- @calls - -->
        {% liquid
          # render 'card'                                   # @calls -
          render 'card'                                     # @calls shop/snippets/card.liquid
        %}
        === site/_includes/nav/top.liquid
        === site/posts/a.liquid
        {% include nav/top.liquid %}                        <!-- @calls site/_includes/nav/top.liquid -->
    """)


def test_variables_and_settings_are_symbols(check, client):
    root = check("""
        === sections/hero.liquid
        {% assign size = section.settings.width %} <!-- @def size @references sections/hero.liquid#schema.width -->
        {{ size }}                                          <!-- @references size -->
        {{ a.size | size }} {{ 'size' }} {% render 'a', size: 1 %} <!-- @references - -->
        {% for size in sizes %}{{ size }}{% endfor %}       <!-- @references - -->
        {% for block in section.blocks %}
          {{ block.settings.text }}                         <!-- @references - -->
          {% case block.type %}{% when 'quote' %}
            {{ block.settings.text }}                       <!-- @references sections/hero.liquid#schema.quote.text -->
          {% endcase %}
        {% endfor %}
        {% schema %}
        {"name": "Hero", "settings": [{"id": "width", "type": "range"}],
         "blocks": [{"type": "title", "name": "T", "settings": [{"id": "text"}]},
                    {"type": "quote", "name": "Q", "settings": [{"id": "text"}]}]}
        {% endschema %}
        === broken.liquid
        {% capture kept %}a{% endcapture %}                 <!-- @symbol kept variable -->
        {% if a %}
    """)
    problems = client.status(root).workspaces[0].details.problems
    assert [(each.file, each.reason) for each in problems] == [("broken.liquid", "syntax error at line 2")]
