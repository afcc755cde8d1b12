"""Ruby."""

from cgd.languages.language import Language

LANGUAGES = (
    Language(
        name="ruby",
        package=__name__,
        family="ruby",
        extensions=(".rb", ".rake", ".gemspec", ".ru", ".jbuilder", ".thor"),
        file_names=("Rakefile", "Gemfile", "Guardfile", "Capfile", "Vagrantfile", "Fastfile", "Podfile"),
        interpreters=("ruby", "jruby", "truffleruby"),
        test_names=r"_(?:spec|test)\.rb$|^test_.*\.rb$",
        suites=r"(?:_spec|_test|(?:^|/)(?:test|spec)_(?!helper\.)[^/]*)\.rb$",
        runs_first=("spec_helper.rb", "test_helper.rb"),
    ),
)
