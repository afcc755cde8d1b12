"""What Kotlin and Scala share. It builds on Java's rules, so that the three can call each other."""

LANGUAGES = ()
