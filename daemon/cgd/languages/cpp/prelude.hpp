// What the standard library's types hold. Only members whose results matter are here; `std::` finds them.

typedef char* __text;
struct string_view { string_view(const char*); string_view(const string&); size_t size(); size_t length(); const char* data(); char operator[](size_t); string_view substr(...); };
struct string {
    string(const char*);
    const char* c_str(); const char* data(); size_t size(); size_t length(); bool empty();
    char operator[](size_t); char at(size_t); char front(); char back(); char* begin(); string substr(...);
};
struct istream {};
struct ostream {};
struct iostream : istream, ostream {};
struct ifstream : istream {};
struct ofstream : ostream {};
struct fstream : iostream {};
struct istringstream : istream { string str(); };
struct ostringstream : ostream { string str(); };
struct stringstream : iostream { string str(); };
string to_string(...);

template <class T> T move(T);
template <class T> T forward(T);
template <class T> T min(T, ...);
template <class T> T max(T, ...);
template <class T> T exchange(T, ...);
template <class T> T* addressof(T);
template <class T> T declval();
template <class T> T get(...);
template <class I> I find(I, ...);
template <class I> I find_if(I, ...);
template <class I> I lower_bound(I, ...);
template <class I> I upper_bound(I, ...);
template <class I> I min_element(I, ...);
template <class I> I max_element(I, ...);
template <class I> I next(I, ...);
template <class I> I prev(I, ...);

template <class A, class B> struct pair { A first; B second; };
template <class A, class B> pair<A, B> make_pair(A, B);
template <class... T> struct tuple {};
template <class R> struct function { template <class F> function(F); R operator()(...); };

template <class T> struct __owner { T* operator->(); T operator*(); T* get(); T operator[](size_t); };
template <class T> struct unique_ptr : __owner<T> { unique_ptr(nullptr_t); T* release(); };
template <class T> struct auto_ptr : unique_ptr<T> {};
template <class T> struct shared_ptr : __owner<T> { shared_ptr(nullptr_t); shared_ptr(unique_ptr<T>); };
template <class T> struct weak_ptr { weak_ptr(shared_ptr<T>); shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this(); };
template <class T> unique_ptr<T> make_unique(...);
template <class T> shared_ptr<T> make_shared(...);
template <class T> shared_ptr<T> static_pointer_cast(...);
template <class T> shared_ptr<T> dynamic_pointer_cast(...);
template <class T> shared_ptr<T> const_pointer_cast(...);
template <class T> T* get_if(...);
template <class T> struct optional { optional(T); T* operator->(); T operator*(); T value(); T value_or(...); T emplace(...); };
template <class T> struct expected : optional<T> {};
template <class T> struct reference_wrapper { T get(); };
template <class T> struct atomic { T load(...); T exchange(...); };
template <class T> struct future { T get(); };

template <class T> struct __iterator { T* operator->(); T operator*(); T operator[](size_t); };
template <class T> struct __range {
    typedef __iterator<T> iterator, const_iterator, reverse_iterator, const_reverse_iterator;
    typedef T value_type, reference, const_reference;
    typedef size_t size_type;
    __iterator<T> begin(); __iterator<T> end(); __iterator<T> cbegin(); __iterator<T> cend();
    __iterator<T> rbegin(); __iterator<T> rend(); __iterator<T> erase(...);
    size_t size(); bool empty();
};
template <class T> struct __sequence : __range<T> {
    T operator[](size_t); T at(size_t); T front(); T back(); T top(); T emplace_back(...); T* data();
    __iterator<T> insert(...);
};
template <class T> struct vector : __sequence<T> {};
template <class T> struct array : __sequence<T> {};
template <class T> struct deque : __sequence<T> {};
template <class T> struct list : __sequence<T> {};
template <class T> struct forward_list : __sequence<T> {};
template <class T> struct span : __sequence<T> {};
template <class T> struct initializer_list : __sequence<T> {};
template <class T> struct stack : __sequence<T> {};
template <class T> struct queue : __sequence<T> {};
template <class T> struct priority_queue : __sequence<T> {};

template <class T> struct __searchable : __range<T> {
    __iterator<T> find(...); __iterator<T> lower_bound(...); __iterator<T> upper_bound(...);
    pair<__iterator<T>, bool> insert(...); pair<__iterator<T>, bool> emplace(...);
    pair<__iterator<T>, bool> try_emplace(...); pair<__iterator<T>, __iterator<T>> equal_range(...);
};
template <class T> struct set : __searchable<T> {};
template <class T> struct multiset : __searchable<T> {};
template <class T> struct unordered_set : __searchable<T> {};
template <class K, class V> struct __mapping : __searchable<pair<K, V>> { V operator[](K); V at(K); };
template <class K, class V> struct map : __mapping<K, V> {};
template <class K, class V> struct multimap : __mapping<K, V> {};
template <class K, class V> struct unordered_map : __mapping<K, V> {};
template <class K, class V> struct unordered_multimap : __mapping<K, V> {};
