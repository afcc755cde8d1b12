"""Two themes, one inside the other, whose templates come and go."""

FILES = {
    "layout/theme.liquid": ["{% section 'hero' %}{% render 'card' %}\n", "{% render 'price' %}{% if\n"],
    "sections/hero.liquid": [
        '{% render \'card\' %}{{ section.settings.a }}{% schema %}{"settings": [{"id": "a"}]}{% endschema %}\n',
        "{% assign a = 1 %}{% render 'price' with a %}\n",
    ],
    "snippets/card.liquid": ["{% render 'price' %}\n", ""],
    "snippets/price.liquid": ["", "{% include 'card' %}\n"],
    "demo/page.liquid": ["{% render 'card' %}{% section 'hero' %}\n"],
    "demo/snippets/card.liquid": ["{% render 'price' %}\n"],
}
