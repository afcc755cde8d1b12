"""Query chains are typed, and calls are marked with their effects.

Beside the usual markers, `!! read Order, http send` gives all the effects of a line. A line without it has none.
"""

import re
from collections import defaultdict

import pytest

from support.daemon import write_files
from support.markers import assert_markers, split_files

DJANGO = """
    === shop/models.py
    from django.db import models
    class OrderQuerySet(models.QuerySet):
        def open(self):                                 # @def open
            return self.filter(closed=False)            # !! read Order
    class Customer(models.Model):
        def greet(self): ...                            # @def greet
    class Order(models.Model):
        objects = OrderQuerySet.as_manager()
        customer = models.ForeignKey("Customer", related_name="orders")
        def cancel(self):                               # @def cancel
            self.save()                                 # !! write Order
            self.customer.greet()                       # @calls greet
    class Plain:
        def greet(self): ...
    === billing/models.py
    from django.db import models
    from shop.models import Order
    class Invoice(models.Model):
        order = models.ForeignKey(Order)
        def void(self): ...                             # @def void
        def save(self):
            super().save()                              # !! write Invoice
    === shop/tasks.py
    from celery import shared_task
    @shared_task
    def notify(): ...
    === shop/views.py
    import requests, subprocess
    from django.core.cache import cache
    from django.core.mail import send_mail
    from django.shortcuts import get_object_or_404
    from shop.models import Customer, Order, Plain
    from shop.tasks import notify
    async def view(anything):
        Order.objects.filter(a=1).open().first().cancel()   # !! read Order # @calls open cancel
        Order.objects.filter(a=1).update(a=2)           # !! write Order
        for order in Customer.objects.get().orders.all():   # !! read Customer, read Order
            order.cancel()                              # @calls cancel
        order, _ = Order.objects.get_or_create()        # !! write Order
        order.invoice_set.last().void()                 # !! read Invoice # @calls void
        get_object_or_404(Order).cancel()               # !! read Order # @calls cancel
        (await Customer.objects.aget()).greet()         # !! read Customer # @calls greet
        Order.objects.values().first().cancel()         # !! read Order # @calls -
        Plain.objects.get().greet()                     # @calls -
        anything.save(), anything.get("/x"), {}.get(1)
        notify.delay()                                  # !! queue send notify
        requests.post("/x"), cache.get("/key")          # !! http send, cache read
        send_mail(), open("x"), subprocess.run([])      # !! mail send, file use, process run
        with requests.Session() as session:
            session.get("/x")                           # !! http send
    def shadowed(open):
        open("x")
"""
SQLALCHEMY = """
    === app.py
    from flask_sqlalchemy import SQLAlchemy
    from sqlalchemy import select, delete, text
    from sqlalchemy.orm import DeclarativeBase, Mapped, Session, relationship
    db = SQLAlchemy()
    class Note(db.Model):
        def show(self): ...                             # @def show
    class Base(DeclarativeBase): ...
    class Post(Base):
        def publish(self): ...                          # @def publish
    class User(Base):
        posts: Mapped[list["Post"]] = relationship()
        def greet(self): ...                            # @def greet
    def run(session: Session):
        user = session.scalars(select(User).where(1)).first()   # !! read User
        user.greet()                                    # @calls greet
        user.posts[0].publish()                         # @calls publish
        session.query(Post).filter(1).one().publish()   # !! read Post # @calls publish
        session.add(Post())                             # !! write Post
        session.execute(delete(Post))                   # !! write Post
        session.execute(text("vacuum"))                 # !! database use
        Note.query.get(1).show()                        # !! read Note # @calls show
        db.session.get(Note, 1).show()                  # !! read Note # @calls show
"""
ELOQUENT = r"""
    === app/Models.php
    <?php namespace App;
    use Illuminate\Database\Eloquent\Model;
    use Illuminate\Database\Eloquent\Relations\HasMany;
    class Post extends Model {
        function author() { return $this->belongsTo(Author::class); }
        function scopePopular($query) {}                // @def popular
        function publish() {}                           // @def publish
    }
    class Author extends Model {
        function posts(): HasMany { return $this->hasMany(Post::class); }   // @def posts
        function greet() {}                             // @def greet
    }
    class Other extends \CodeIgniter\Model { function publish() {} }
    === app/Member.php
    <?php namespace App;
    use Illuminate\Foundation\Auth\User as Authenticatable;
    class Member extends Authenticatable {
        function ban() {}                               // @def ban
    }
    === app/Run.php
    <?php namespace App;
    use Illuminate\Support\Facades\Http;
    function run(Author $author) {
        Post::popular()->whereTitle('a')->first()->publish();   // !! read Post // @calls popular publish
        Post::findOrFail(1)->author->greet();           // !! read Post // @calls greet
        $author->posts()->create([])->publish();        // !! write Post // @calls posts publish
        foreach ($author->posts as $post) $post->publish();     // @calls publish
        $author->posts->each(fn ($post) => $post->publish());   // @calls publish
        $author->save();                                // !! write Author
        auth()->user()->ban();                          // @calls ban
        Other::find(1)->publish();                      // @calls -
        Http::withToken('a')->get('/x');                // !! http send
    }
"""
ACTIVE_RECORD = """
    === app/models/all.rb
    class ApplicationRecord < ActiveRecord::Base; end
    class Story < ApplicationRecord
      belongs_to :author, class_name: "Person"
      belongs_to :owner, polymorphic: true
      has_many :replies
      has_many :people, through: :replies
      scope :hot, -> { where(hot: true) }               # !! read Story # @def hot
      def hide; end                                     # @def hide
    end
    class Reply < ApplicationRecord
      belongs_to :person
      def flag; end                                     # @def flag
    end
    class Person < ApplicationRecord
      def greet; end                                    # @def greet
    end
    class Owner < ApplicationRecord
      def greet; end
    end
    class Sweep < ActiveJob::Base; end
    class Letters < ActionMailer::Base
      def welcome; end                                  # @def welcome
    end
    === app/run.rb
    story = Story.where(a: 1).hot.first                 # !! read Story # @calls hot
    story.hide                                          # @calls hide
    story.author.greet                                  # @calls greet
    story.owner.greet                                   # @calls -
    story.replies.each { |reply| reply.flag }           # !! read Reply # @calls flag
    story.people.find_each { |one| one.greet }          # !! read Person # @calls greet
    story.replies.create!.flag                          # !! write Reply # @calls flag
    story.update(a: 1)                                  # !! write Story
    Sweep.perform_later                                 # !! queue send Sweep
    Letters.welcome.deliver_later                       # !! mail send Letters # @calls welcome
"""
JAVASCRIPT = """
    === typed.ts
    import { Repository, DataSource, BaseEntity } from 'typeorm';
    import { PrismaClient } from '@prisma/client';
    class Post { publish() {} }                         // @def publish publish
    class Tag extends BaseEntity {}
    class Db extends PrismaClient {}
    export async function run(posts: Repository<Post>, source: DataSource, db: Db, map: Map<string, Post>) {
      (await posts.findOneBy({})).publish();            // !! read Post // @calls publish
      for (const post of await posts.createQueryBuilder().where('').getMany())   // !! read Post
        post.publish();                                 // @calls publish
      posts.createQueryBuilder().delete().execute();    // !! write Post
      source.transaction((manager) => manager.save(new Post()));   // !! write Post
      Tag.find(); new Tag().save();                     // !! read Tag, write Tag
      db.orderLine.findMany();                          // !! read OrderLine
      new PrismaClient().$transaction((tx) => tx.user.create({}));   // !! write User
      map.delete('a'); fetch('/x');                     // !! http send
    }
    === user.js
    const mongoose = require('mongoose');
    const schema = new mongoose.Schema({});
    schema.statics.isTaken = function () {              // @def taken
      return this.findOne({});                          // !! read User
    };
    schema.methods.greet = function () {};              // @def greet
    module.exports = mongoose.model('User', schema);
    === use.js
    const User = require('./user');
    async function run() {
      User.isTaken();                                   // @calls taken
      const user = await User.findById(1).populate('a');   // !! read User
      user.greet();                                     // @calls greet
      new User({}).save();                              // !! write User
    }
"""
SPRING = """
    === Shop.java
    import org.springframework.data.jpa.repository.JpaRepository;
    class Owner {
      void greet() {}                                   // @def greet
    }
    interface Owners extends JpaRepository<Owner, Long> {
      Owner findByName(String name);                    // @def byName
    }
    class Shop {
      void run(Owners owners, java.util.List<Owner> list) {
        owners.findById(1L).orElseThrow().greet();      // !! read Owner // @calls greet
        owners.findByName("a").greet();                 // !! read Owner // @calls byName greet
        for (Owner each : owners.findAll()) owners.save(each).greet();   // !! read Owner, write Owner // @calls greet
        list.remove(1);
      }
    }
"""


def effects_by_line(records):
    found = defaultdict(list)
    for each in records:
        if each["type"] == "effect":
            words = [each["kind"] * (each["kind"] != "database" or not each["model"]), each["action"], each["model"]]
            found[each["source"].partition("#")[0], each["line"]].append(" ".join(filter(None, words)))
    return dict(found)


@pytest.mark.parametrize(
    "text",
    [DJANGO, SQLALCHEMY, ELOQUENT, ACTIVE_RECORD, JAVASCRIPT, SPRING],
    ids=["django", "sqlalchemy", "eloquent", "active record", "typeorm, prisma and mongoose", "spring data"],
)
def test_chains_and_effects(workspace, client, text):
    files = split_files(text)
    records = list(client.export(workspace(files)))
    expected = {
        (path, number): claim[1].strip().split(", ")
        for path, content in files.items()
        for number, line in enumerate(content.split("\n"), 1)
        if (claim := re.search(r"!! ([\w ,]+)", line))
    }
    assert effects_by_line(records) == expected
    assert_markers(files, records)


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        (
            DJANGO,
            [
                ('"orders"', '"sales"'),
                ("ForeignKey(Order)", "CharField(Order)"),
                ("OrderQuerySet.as_manager()", "models.Manager()"),
                ("Customer(models.Model)", "Customer"),
            ],
        ),
        (
            ELOQUENT,
            [
                ("hasMany(Post", "hasMany(Author"),
                ("scopePopular", "scopeLiked"),
                ("extends Authenticatable", ""),
                ("Illuminate\\Database\\Eloquent\\Model", "Other\\Model"),
            ],
        ),
        (
            ACTIVE_RECORD,
            [
                ('"Person"', '"Owner"'),
                ("belongs_to :person", "belongs_to :owner"),
                ("has_many :replies", "has_one :reply"),
            ],
        ),
        (JAVASCRIPT, [("model('User'", "model('Member'"), ("methods.greet", "statics.greet")]),
    ],
    ids=["django", "eloquent", "active record", "mongoose"],
)
def test_an_edit_to_a_model_gives_what_a_new_index_has(workspace, client, text, edits):
    files = split_files(text)
    root = workspace(files)
    for old, new in edits:
        before = list(client.export(root))
        edited = {path: content.replace(old, new) for path, content in files.items() if old in content}
        write_files(root, edited)
        files |= edited
        after = list(client.export(root))
        assert after == list(client.export(workspace(files)))
        assert [each for each in after if each["type"] != "symbol"] != [
            each for each in before if each["type"] != "symbol"
        ]
