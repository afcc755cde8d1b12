"""The ancestors of Apple's most used types, through which a project's extensions reach them."""

_HEIRS = {
    "View": """AnyView AsyncImage Button Canvas Color ContentUnavailableView DatePicker DisclosureGroup Divider
        EmptyView ForEach Form GeometryReader Grid GridRow Group GroupBox HStack Image Label LabeledContent LazyHGrid
        LazyHStack LazyVGrid LazyVStack LinearGradient Link List Menu NavigationLink NavigationSplitView
        NavigationStack NavigationView Picker ProgressView ScrollView ScrollViewReader Section SecureField Shape
        ShareLink Slider Spacer Stepper TabView Text TextEditor TextField Toggle VStack ViewThatFits ZStack
        UIViewRepresentable UIViewControllerRepresentable NSViewRepresentable""",
    "Shape": "Capsule Circle Ellipse Rectangle RoundedRectangle",
    "UIView": """UIControl UILabel UIImageView UIScrollView UIStackView UITableViewCell UICollectionReusableView
        UIWindow UINavigationBar UITabBar UIActivityIndicatorView UIVisualEffectView""",
    "UIControl": "UIButton UITextField UISwitch UISlider UISegmentedControl UIRefreshControl",
    "UIScrollView": "UITableView UICollectionView UITextView",
    "UICollectionReusableView": "UICollectionViewCell",
    "UIViewController": """UINavigationController UITabBarController UITableViewController UIAlertController
        UICollectionViewController UISplitViewController UIPageViewController UIHostingController""",
    "UIResponder": "UIView UIViewController UIApplication",
    "NSView": "NSControl NSScrollView NSStackView NSTextView NSTableCellView",
    "NSControl": "NSButton NSTextField NSImageView NSTableView",
    "NSObject": "UIResponder NSView NSViewController XCTestCase Operation",
    "URLResponse": "HTTPURLResponse",
    "URLSessionTask": "URLSessionDataTask URLSessionDownloadTask URLSessionWebSocketTask",
    "NSAttributedString": "NSMutableAttributedString",
    "Error": "LocalizedError CustomNSError NSError URLError DecodingError EncodingError",
    "Decodable": "Codable",
    "Encodable": "Codable",
}

OUTSIDE_RESULTS = {"expectation": "XCTestExpectation", "XCTestCase.expectation": "XCTestExpectation"}
"""The types of results that nearly every test calls a method of."""

OUTSIDE_BASES: dict[str, tuple[str, ...]] = {}
for _base, _heirs in _HEIRS.items():
    for _heir in _heirs.split():
        OUTSIDE_BASES[_heir] = (*OUTSIDE_BASES.get(_heir, ()), _base)
