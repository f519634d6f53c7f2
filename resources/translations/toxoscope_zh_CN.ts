<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Toxoscope</name>
    <message>
      <source>&amp;Assays</source>
      <translation>测定(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Model</source>
      <translation>模型(&amp;M)</translation>
    </message>
    <message>
      <source>&amp;Print…</source>
      <translation>打印(&amp;P)…</translation>
    </message>
    <message>
      <source>&amp;Review</source>
      <translation>复核(&amp;R)</translation>
    </message>
    <message>
      <source>&amp;Save as PDF…</source>
      <translation>保存为 PDF(&amp;S)…</translation>
    </message>
    <message>
      <source>&amp;Slide</source>
      <translation>玻片(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>1 if undiluted; 10 for 1:10</source>
      <translation>未稀释填 1；1:10 填 10</translation>
    </message>
    <message>
      <source>95% interval</source>
      <translation>95% 区间</translation>
    </message>
    <message>
      <source>A PDF report for each slide</source>
      <translation>每张玻片一份 PDF 报告</translation>
    </message>
    <message>
      <source>A crescent of 4–8 × 2–3 µm: blue cytoplasm, one purple nucleus</source>
      <translation>新月形，4–8 × 2–3 µm：胞质蓝色，一个紫色核</translation>
    </message>
    <message>
      <source>A factor below 1 means that the sample was concentrated. Was it?</source>
      <translation>倍数小于 1 表示样本经过浓缩。是这样吗？</translation>
    </message>
    <message>
      <source>A known microscope</source>
      <translation>已知的显微镜</translation>
    </message>
    <message>
      <source>A map needs at least {count} objects.</source>
      <translation>分布图至少需要 {count} 个对象。</translation>
    </message>
    <message>
      <source>A new slide</source>
      <translation>新玻片</translation>
    </message>
    <message>
      <source>A scale bar</source>
      <translation>比例尺</translation>
    </message>
    <message>
      <source>A signed-off slide is locked until somebody reopens it.</source>
      <translation>玻片签发后即锁定，直到有人撤销签发。</translation>
    </message>
    <message>
      <source>About</source>
      <translation>关于</translation>
    </message>
    <message>
      <source>Action</source>
      <translation>操作</translation>
    </message>
    <message>
      <source>Adapter</source>
      <translation>接口倍率</translation>
    </message>
    <message>
      <source>Add a host cell</source>
      <translation>添加宿主细胞</translation>
    </message>
    <message>
      <source>Add a tachyzoite</source>
      <translation>添加速殖子</translation>
    </message>
    <message>
      <source>Add fields…</source>
      <translation>添加视野…</translation>
    </message>
    <message>
      <source>Added</source>
      <translation>添加时间</translation>
    </message>
    <message>
      <source>Address</source>
      <translation>地址</translation>
    </message>
    <message>
      <source>All</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>All of this field is counted, although another field shows the same view.</source>
      <translation>虽然另一视野显示相同区域，本视野仍全部计数。</translation>
    </message>
    <message>
      <source>All slides</source>
      <translation>所有玻片</translation>
    </message>
    <message>
      <source>Also</source>
      <translation>同时导出</translation>
    </message>
    <message>
      <source>Amastigotes</source>
      <translation>无鞭毛体</translation>
    </message>
    <message>
      <source>An empty casebook</source>
      <translation>空的病例库</translation>
    </message>
    <message>
      <source>An export or backup is not finished. Quit anyway?</source>
      <translation>导出或备份尚未完成。仍要退出吗？</translation>
    </message>
    <message>
      <source>An unexpected error occurred: {error}.

Your earlier work is saved. The details are in the log (Help ▸ Show data folder).</source>
      <translation>发生意外错误：{error}。

此前的工作已保存。详情见日志（帮助 ▸ 显示数据文件夹）。</translation>
    </message>
    <message>
      <source>Another organism was seen. Refer this slide for identification.</source>
      <translation>发现其他生物体。请将此玻片转送鉴定。</translation>
    </message>
    <message>
      <source>Another program is using it.</source>
      <translation>其他程序正在使用它。</translation>
    </message>
    <message>
      <source>Another size…</source>
      <translation>其他尺寸…</translation>
    </message>
    <message>
      <source>As printed on each part. Not for cropped images or phones.</source>
      <translation>按各部件上的标注填写。不适用于裁剪过的图像或手机。</translation>
    </message>
    <message>
      <source>At ×400 to ×1000, one pixel usually covers 0.05 to 0.5 µm of the specimen.</source>
      <translation>在 ×400 至 ×1000 下，一个像素通常对应标本上的 0.05 至 0.5 µm。</translation>
    </message>
    <message>
      <source>Audit trail of {sample_id}</source>
      <translation>{sample_id} 的审计追踪</translation>
    </message>
    <message>
      <source>Audit trail…</source>
      <translation>审计追踪…</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Back</source>
      <translation>后退</translation>
    </message>
    <message>
      <source>Back up</source>
      <translation>备份</translation>
    </message>
    <message>
      <source>Back up casebook…</source>
      <translation>备份病例库…</translation>
    </message>
    <message>
      <source>Backed up to {path}</source>
      <translation>已备份到 {path}</translation>
    </message>
    <message>
      <source>Backing up {name}…</source>
      <translation>正在备份 {name}…</translation>
    </message>
    <message>
      <source>Blood|Bone marrow|Bronchoalveolar lavage|Cerebrospinal fluid|Peritoneal exudate|Cell culture</source>
      <translation>血液|骨髓|支气管肺泡灌洗液|脑脊液|腹腔渗出液|细胞培养物</translation>
    </message>
    <message>
      <source>Blurred, blank or overlapping</source>
      <translation>模糊、空白或重叠</translation>
    </message>
    <message>
      <source>Boxes to train or evaluate with (Keras R-CNN JSON)</source>
      <translation>用于训练或评估的边界框（Keras R-CNN JSON）</translation>
    </message>
    <message>
      <source>Brightness</source>
      <translation>亮度</translation>
    </message>
    <message>
      <source>Brightness and contrast</source>
      <translation>亮度和对比度</translation>
    </message>
    <message>
      <source>CPU only</source>
      <translation>仅 CPU</translation>
    </message>
    <message>
      <source>Chamber</source>
      <translation>计数板</translation>
    </message>
    <message>
      <source>Chamber depth</source>
      <translation>计数池深度</translation>
    </message>
    <message>
      <source>Change the counting chamber</source>
      <translation>更改计数板</translation>
    </message>
    <message>
      <source>Change the pixel size</source>
      <translation>更改像素尺寸</translation>
    </message>
    <message>
      <source>Change the plane or channel</source>
      <translation>更改焦平面或通道</translation>
    </message>
    <message>
      <source>Change the threshold</source>
      <translation>更改阈值</translation>
    </message>
    <message>
      <source>Channel</source>
      <translation>通道</translation>
    </message>
    <message>
      <source>Choose an entry under “{name}”.</source>
      <translation>请在“{name}”中选择一项。</translation>
    </message>
    <message>
      <source>Choose automatically</source>
      <translation>自动选择</translation>
    </message>
    <message>
      <source>Choose squares</source>
      <translation>选择方格</translation>
    </message>
    <message>
      <source>Choose the folder that the camera saves to</source>
      <translation>选择相机保存图像的文件夹</translation>
    </message>
    <message>
      <source>Choose the folder to export into.</source>
      <translation>请选择导出文件夹。</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>Click a missed tachyzoite to add it. Esc ends this tool.</source>
      <translation>单击漏检的速殖子以添加。按 Esc 退出此工具。</translation>
    </message>
    <message>
      <source>Click a point to inspect it. Draw around points to open them in the gallery.</source>
      <translation>单击一个点以查看。圈选多个点可在图库中打开。</translation>
    </message>
    <message>
      <source>Click an object to select it, then classify it with the buttons or their keys.</source>
      <translation>单击选择对象，然后用按钮或快捷键分类。</translation>
    </message>
    <message>
      <source>Click an object, or a tile of the gallery, to see what made its score.</source>
      <translation>单击对象或图库中的缩略图，查看其得分的依据。</translation>
    </message>
    <message>
      <source>Click at the centre of the view</source>
      <translation>在视图中心单击</translation>
    </message>
    <message>
      <source>Click both ends of the scale bar, or of a span on the stage micrometer. Esc cancels.</source>
      <translation>单击比例尺或台式测微尺一段刻度的两端。按 Esc 取消。</translation>
    </message>
    <message>
      <source>Click both ends of what you want to measure. Esc ends this tool.</source>
      <translation>单击要测量对象的两端。按 Esc 退出此工具。</translation>
    </message>
    <message>
      <source>Click parasites to pick them. Then use a button above, or click the nucleus of their host cell.</source>
      <translation>单击选取虫体，然后使用上方按钮，或单击其宿主细胞的核。</translation>
    </message>
    <message>
      <source>Click the cell from which pseudotime should start.</source>
      <translation>单击作为拟时序起点的细胞。</translation>
    </message>
    <message>
      <source>Click the nucleus of a missed host cell to add it. Esc ends this tool.</source>
      <translation>单击漏检宿主细胞的核以添加。按 Esc 退出此工具。</translation>
    </message>
    <message>
      <source>Click the squares to count. With none chosen, all complete squares of the field count.</source>
      <translation>单击要计数的方格。若未选择，则计数视野内所有完整方格。</translation>
    </message>
    <message>
      <source>Click two corners to exclude a region from the counts and the area. Click a region to restore it.</source>
      <translation>单击两个对角，将区域排除在计数和面积之外。单击该区域可恢复。</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Collected</source>
      <translation>采集日期</translation>
    </message>
    <message>
      <source>Collected on</source>
      <translation>采集日期</translation>
    </message>
    <message>
      <source>Colour by class</source>
      <translation>按类别着色</translation>
    </message>
    <message>
      <source>Colour by pseudotime</source>
      <translation>按拟时序着色</translation>
    </message>
    <message>
      <source>Colour by score</source>
      <translation>按得分着色</translation>
    </message>
    <message>
      <source>Colours</source>
      <translation>颜色</translation>
    </message>
    <message>
      <source>Commas, with decimal points (1.5)</source>
      <translation>逗号分隔，小数用点（1.5）</translation>
    </message>
    <message>
      <source>Compare groups</source>
      <translation>比较各组</translation>
    </message>
    <message>
      <source>Compare groups…</source>
      <translation>比较各组…</translation>
    </message>
    <message>
      <source>Computing pseudotime…</source>
      <translation>正在计算拟时序…</translation>
    </message>
    <message>
      <source>Computing the map…</source>
      <translation>正在计算分布图…</translation>
    </message>
    <message>
      <source>Concentrated {factor}×</source>
      <translation>浓缩 {factor} 倍</translation>
    </message>
    <message>
      <source>Confirm</source>
      <translation>确认</translation>
    </message>
    <message>
      <source>Continue</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Continue with</source>
      <translation>继续使用</translation>
    </message>
    <message>
      <source>Contrast</source>
      <translation>对比度</translation>
    </message>
    <message>
      <source>Control</source>
      <translation>对照</translation>
    </message>
    <message>
      <source>Control: known to be free of parasites</source>
      <translation>对照：已知不含寄生虫</translation>
    </message>
    <message>
      <source>Corrected by sample</source>
      <translation>抽样校正后</translation>
    </message>
    <message>
      <source>Corrected count: {count:,.0f} (95% interval {lower:,.0f} to {upper:,.0f}), from a random {size} of {total:,} objects to review.</source>
      <translation>校正计数：{count:,.0f}（95% 区间 {lower:,.0f} 至 {upper:,.0f}），依据从 {total:,} 个待复核对象中随机抽取的 {size} 个。</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>计数</translation>
    </message>
    <message>
      <source>Count before review</source>
      <translation>复核前计数</translation>
    </message>
    <message>
      <source>Count each view once</source>
      <translation>每个区域只计一次</translation>
    </message>
    <message>
      <source>Count the whole field</source>
      <translation>计数整个视野</translation>
    </message>
    <message>
      <source>Counting chamber</source>
      <translation>计数板</translation>
    </message>
    <message>
      <source>Counting chamber of {count} slides</source>
      <translation>{count} 张玻片的计数板</translation>
    </message>
    <message>
      <source>Counting chambers are 10 to 1000 µm deep, and their engraving is in mm. How deep is yours?</source>
      <translation>计数池深度为 10 至 1000 µm，板上刻字以 mm 为单位。您的计数池有多深？</translation>
    </message>
    <message>
      <source>Counting chamber…</source>
      <translation>计数板…</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>计数</translation>
    </message>
    <message>
      <source>Crop</source>
      <translation>裁剪图</translation>
    </message>
    <message>
      <source>Current model</source>
      <translation>当前模型</translation>
    </message>
    <message>
      <source>Custom</source>
      <translation>自定义</translation>
    </message>
    <message>
      <source>Dark</source>
      <translation>深色</translation>
    </message>
    <message>
      <source>Date</source>
      <translation>日期</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete the model “{name}”?</source>
      <translation>删除模型“{name}”吗？</translation>
    </message>
    <message>
      <source>Delete {count} slides with their results and corrections? This cannot be undone. Your image files are not changed.</source>
      <translation>删除 {count} 张玻片及其结果和修正吗？此操作无法撤销。图像文件不会改动。</translation>
    </message>
    <message>
      <source>Delete “{sample_id}” with its results and corrections? This cannot be undone. Your image files are not changed.</source>
      <translation>删除“{sample_id}”及其结果和修正吗？此操作无法撤销。图像文件不会改动。</translation>
    </message>
    <message>
      <source>Deleted {count} slide</source>
      <translation>已删除 {count} 张玻片</translation>
    </message>
    <message>
      <source>Deleted {count} slides</source>
      <translation>已删除 {count} 张玻片</translation>
    </message>
    <message>
      <source>Delete…</source>
      <translation>删除…</translation>
    </message>
    <message>
      <source>Deleting…</source>
      <translation>正在删除…</translation>
    </message>
    <message>
      <source>Detail</source>
      <translation>详情</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>详情</translation>
    </message>
    <message>
      <source>Details of {count} slides</source>
      <translation>{count} 张玻片的详情</translation>
    </message>
    <message>
      <source>Details…</source>
      <translation>详情…</translation>
    </message>
    <message>
      <source>Detector</source>
      <translation>检测器</translation>
    </message>
    <message>
      <source>Device</source>
      <translation>计算设备</translation>
    </message>
    <message>
      <source>Diluted 1:{factor}</source>
      <translation>按 1:{factor} 稀释</translation>
    </message>
    <message>
      <source>Dilution</source>
      <translation>稀释倍数</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>忽略</translation>
    </message>
    <message>
      <source>Drag, or arrow keys</source>
      <translation>拖动或方向键</translation>
    </message>
    <message>
      <source>Drop micrographs or folders here</source>
      <translation>将显微图像或文件夹拖到此处</translation>
    </message>
    <message>
      <source>Each dot is a replicate. Click one to open its slide.</source>
      <translation>每个点代表一个重复。单击可打开对应玻片。</translation>
    </message>
    <message>
      <source>Each field with its outlines</source>
      <translation>带轮廓的各视野图像</translation>
    </message>
    <message>
      <source>Edit a field</source>
      <translation>编辑视野</translation>
    </message>
    <message>
      <source>Edit details</source>
      <translation>编辑详情</translation>
    </message>
    <message>
      <source>Edit vacuoles</source>
      <translation>编辑纳虫泡</translation>
    </message>
    <message>
      <source>Enter</source>
      <translation>回车</translation>
    </message>
    <message>
      <source>Enter a sample ID.</source>
      <translation>请输入样本编号。</translation>
    </message>
    <message>
      <source>Enter both the MOI and the host cells.</source>
      <translation>请同时输入 MOI 和宿主细胞数。</translation>
    </message>
    <message>
      <source>Enter the date as year-month-day, such as {example}.</source>
      <translation>请按“年-月-日”输入日期，例如 {example}。</translation>
    </message>
    <message>
      <source>Enter the depth of the chamber.</source>
      <translation>请输入计数池深度。</translation>
    </message>
    <message>
      <source>Enter your name.</source>
      <translation>请输入您的姓名。</translation>
    </message>
    <message>
      <source>Errors on rendered fields of other looks</source>
      <translation>在其他外观的模拟视野上的错误</translation>
    </message>
    <message>
      <source>Errors on rendered fields that look like yours</source>
      <translation>在与您的图像相似的模拟视野上的错误</translation>
    </message>
    <message>
      <source>Every slide was found in the sheet.</source>
      <translation>所有玻片均已在表中找到。</translation>
    </message>
    <message>
      <source>Exclude a region</source>
      <translation>排除区域</translation>
    </message>
    <message>
      <source>Excluded in review</source>
      <translation>复核时排除</translation>
    </message>
    <message>
      <source>Explore</source>
      <translation>探索</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export a model</source>
      <translation>导出模型</translation>
    </message>
    <message>
      <source>Export into</source>
      <translation>导出到</translation>
    </message>
    <message>
      <source>Exported to {directory}</source>
      <translation>已导出到 {directory}</translation>
    </message>
    <message>
      <source>Exporting {name}…</source>
      <translation>正在导出 {name}…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>FCGAN</source>
      <translation>FCGAN</translation>
    </message>
    <message>
      <source>FCGAN memberships, one input to the score: tachyzoite {parasite:.2f}, host {host:.2f}, other {other:.2f}</source>
      <translation>FCGAN 隶属度（得分的输入之一）：速殖子 {parasite:.2f}，宿主细胞 {host:.2f}，其他 {other:.2f}</translation>
    </message>
    <message>
      <source>FCGAN translation</source>
      <translation>FCGAN 转换图</translation>
    </message>
    <message>
      <source>False alarms on held-out controls</source>
      <translation>留出对照上的误报</translation>
    </message>
    <message>
      <source>False alarms on the controls that it learned from</source>
      <translation>用于学习的对照上的误报</translation>
    </message>
    <message>
      <source>Field</source>
      <translation>视野</translation>
    </message>
    <message>
      <source>Fields</source>
      <translation>视野</translation>
    </message>
    <message>
      <source>Fields assessed</source>
      <translation>已评估视野</translation>
    </message>
    <message>
      <source>Fields not yet screened: {count:,}</source>
      <translation>尚未筛查的视野：{count:,}</translation>
    </message>
    <message>
      <source>Fields that are already screened keep their results until you choose Slide ▸ Screen again.</source>
      <translation>已筛查的视野保留原结果，直到您选择“玻片 ▸ 重新筛查”。</translation>
    </message>
    <message>
      <source>Find a slide</source>
      <translation>查找玻片</translation>
    </message>
    <message>
      <source>Find in this page</source>
      <translation>在本页查找</translation>
    </message>
    <message>
      <source>Findings</source>
      <translation>检出项</translation>
    </message>
    <message>
      <source>Finish the review, or tick “Sign off anyway”.</source>
      <translation>请完成复核，或勾选“仍然签发”。</translation>
    </message>
    <message>
      <source>First choose to count squares, in Assays ▸ Counting chamber.</source>
      <translation>请先在“测定 ▸ 计数板”中选择按方格计数。</translation>
    </message>
    <message>
      <source>First layer</source>
      <translation>第一层</translation>
    </message>
    <message>
      <source>Focal plane</source>
      <translation>焦平面</translation>
    </message>
    <message>
      <source>Folder</source>
      <translation>文件夹</translation>
    </message>
    <message>
      <source>Forget</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Found</source>
      <translation>检出</translation>
    </message>
    <message>
      <source>Found {found} of {total} moved or changed images.</source>
      <translation>在 {total} 张被移动或更改的图像中找到 {found} 张。</translation>
    </message>
    <message>
      <source>Free / intracellular</source>
      <translation>游离 / 胞内</translation>
    </message>
    <message>
      <source>From the map</source>
      <translation>分布图所选</translation>
    </message>
    <message>
      <source>Gallery</source>
      <translation>图库</translation>
    </message>
    <message>
      <source>Gallery or field</source>
      <translation>图库或视野</translation>
    </message>
    <message>
      <source>Granules, but no nucleus</source>
      <translation>有颗粒，无细胞核</translation>
    </message>
    <message>
      <source>Group</source>
      <translation>组别</translation>
    </message>
    <message>
      <source>Group of the selected rows</source>
      <translation>所选行的组别</translation>
    </message>
    <message>
      <source>Groups and replicates</source>
      <translation>分组与重复</translation>
    </message>
    <message>
      <source>Groups and replicates…</source>
      <translation>分组与重复…</translation>
    </message>
    <message>
      <source>Held-out corrections contradicted</source>
      <translation>与留出修正不符的数量</translation>
    </message>
    <message>
      <source>Host cells</source>
      <translation>宿主细胞</translation>
    </message>
    <message>
      <source>Host species</source>
      <translation>宿主物种</translation>
    </message>
    <message>
      <source>How large is one pixel on this slide? It is screened again; your corrections are kept.</source>
      <translation>此玻片上一个像素有多大？将重新筛查，您的修正会保留。</translation>
    </message>
    <message>
      <source>Human|Mouse|Cat|Dog|Sheep|Pig</source>
      <translation>人|小鼠|猫|犬|绵羊|猪</translation>
    </message>
    <message>
      <source>Icons: Lucide (ISC licence).</source>
      <translation>图标：Lucide（ISC 许可证）。</translation>
    </message>
    <message>
      <source>Images</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Images that are damaged or missing in the backup: {count}, such as {name}. Their counts are kept.</source>
      <translation>备份中损坏或缺失的图像：{count} 张，例如 {name}。其计数已保留。</translation>
    </message>
    <message>
      <source>Import a model</source>
      <translation>导入模型</translation>
    </message>
    <message>
      <source>Import…</source>
      <translation>导入…</translation>
    </message>
    <message>
      <source>In counted squares</source>
      <translation>计数方格内</translation>
    </message>
    <message>
      <source>In pairs and clumps, each with its own nucleus</source>
      <translation>成对或成簇，各有一个核</translation>
    </message>
    <message>
      <source>In the sheet, but not among the slides: {names}.</source>
      <translation>在表中但不在玻片中：{names}。</translation>
    </message>
    <message>
      <source>Infection rate</source>
      <translation>感染率</translation>
    </message>
    <message>
      <source>Its folder is missing or read-only.</source>
      <translation>其文件夹不存在或为只读。</translation>
    </message>
    <message>
      <source>Its pictures and boxes were left out.</source>
      <translation>其图片和边界框已省略。</translation>
    </message>
    <message>
      <source>Its pictures were left out.</source>
      <translation>其图片已省略。</translation>
    </message>
    <message>
      <source>Keep earlier results</source>
      <translation>保留先前结果</translation>
    </message>
    <message>
      <source>Keep the current model</source>
      <translation>保留当前模型</translation>
    </message>
    <message>
      <source>Keep the earlier results</source>
      <translation>保留先前结果</translation>
    </message>
    <message>
      <source>Keep {size:.3g} µm</source>
      <translation>保留 {size:.3g} µm</translation>
    </message>
    <message>
      <source>Known to be free of parasites</source>
      <translation>已知不含寄生虫</translation>
    </message>
    <message>
      <source>Lab name</source>
      <translation>实验室名称</translation>
    </message>
    <message>
      <source>Lab name and logo</source>
      <translation>实验室名称和徽标</translation>
    </message>
    <message>
      <source>Lab name and logo…</source>
      <translation>实验室名称和徽标…</translation>
    </message>
    <message>
      <source>Label masks</source>
      <translation>标签掩膜</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言</translation>
    </message>
    <message>
      <source>Large</source>
      <translation>大</translation>
    </message>
    <message>
      <source>Laying out {count:,} objects…</source>
      <translation>正在排布 {count:,} 个对象…</translation>
    </message>
    <message>
      <source>Learn from my slides</source>
      <translation>从我的玻片学习</translation>
    </message>
    <message>
      <source>Learn from my slides…</source>
      <translation>从我的玻片学习…</translation>
    </message>
    <message>
      <source>Learning has finished. Choose Model ▸ Learn from my slides to see the result.</source>
      <translation>学习已完成。选择“模型 ▸ 从我的玻片学习”查看结果。</translation>
    </message>
    <message>
      <source>Learning has finished: see the result…</source>
      <translation>学习已完成：查看结果…</translation>
    </message>
    <message>
      <source>Learning is not finished, and its model will be lost. Quit anyway?</source>
      <translation>学习尚未结束，其模型将丢失。仍要退出吗？</translation>
    </message>
    <message>
      <source>Learning progress</source>
      <translation>学习进度</translation>
    </message>
    <message>
      <source>Learning: about {minutes} min left…</source>
      <translation>正在学习：约剩 {minutes} 分钟…</translation>
    </message>
    <message>
      <source>Learning: preparing…</source>
      <translation>正在学习：准备中…</translation>
    </message>
    <message>
      <source>Leave out the table of objects (much faster for many slides)</source>
      <translation>不导出对象表（玻片较多时快得多）</translation>
    </message>
    <message>
      <source>Light</source>
      <translation>浅色</translation>
    </message>
    <message>
      <source>Loading the model…</source>
      <translation>正在加载模型…</translation>
    </message>
    <message>
      <source>Locate moved images…</source>
      <translation>查找已移动的图像…</translation>
    </message>
    <message>
      <source>Locate…</source>
      <translation>查找…</translation>
    </message>
    <message>
      <source>Logo</source>
      <translation>徽标</translation>
    </message>
    <message>
      <source>Looking for the images…</source>
      <translation>正在查找图像…</translation>
    </message>
    <message>
      <source>MOI</source>
      <translation>MOI</translation>
    </message>
    <message>
      <source>MOI {moi:g}, {count} cells</source>
      <translation>MOI {moi:g}，{count} 个细胞</translation>
    </message>
    <message>
      <source>Malaria gametocyte</source>
      <translation>疟原虫配子体</translation>
    </message>
    <message>
      <source>Map of the objects</source>
      <translation>对象分布图</translation>
    </message>
    <message>
      <source>Map of the slide</source>
      <translation>玻片导航图</translation>
    </message>
    <message>
      <source>Mean of replicates</source>
      <translation>重复的均值</translation>
    </message>
    <message>
      <source>Measure</source>
      <translation>指标</translation>
    </message>
    <message>
      <source>Medium</source>
      <translation>中</translation>
    </message>
    <message>
      <source>Merge vacuoles</source>
      <translation>合并纳虫泡</translation>
    </message>
    <message>
      <source>Method</source>
      <translation>方法</translation>
    </message>
    <message>
      <source>Microscope</source>
      <translation>显微镜</translation>
    </message>
    <message>
      <source>Microscopy report</source>
      <translation>镜检报告</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Models…</source>
      <translation>模型…</translation>
    </message>
    <message>
      <source>Most of the picture is pure white: it is overexposed, or no micrograph. Lower the exposure.</source>
      <translation>图像大部分为纯白：曝光过度，或不是显微图像。请降低曝光。</translation>
    </message>
    <message>
      <source>Move</source>
      <translation>移动</translation>
    </message>
    <message>
      <source>Move fields…</source>
      <translation>移动视野…</translation>
    </message>
    <message>
      <source>Move {count} field</source>
      <translation>移动 {count} 个视野</translation>
    </message>
    <message>
      <source>Move {count} fields</source>
      <translation>移动 {count} 个视野</translation>
    </message>
    <message>
      <source>Name of the new model</source>
      <translation>新模型的名称</translation>
    </message>
    <message>
      <source>Needs attention</source>
      <translation>需要关注</translation>
    </message>
    <message>
      <source>Needs review</source>
      <translation>需要复核</translation>
    </message>
    <message>
      <source>New model</source>
      <translation>新模型</translation>
    </message>
    <message>
      <source>Next field</source>
      <translation>下一视野</translation>
    </message>
    <message>
      <source>Next field with findings</source>
      <translation>下一个有检出项的视野</translation>
    </message>
    <message>
      <source>Next sample</source>
      <translation>下一样本</translation>
    </message>
    <message>
      <source>Next slide</source>
      <translation>下一张</translation>
    </message>
    <message>
      <source>Next slide needing attention</source>
      <translation>下一张需要关注的玻片</translation>
    </message>
    <message>
      <source>Next tachyzoite</source>
      <translation>下一个速殖子</translation>
    </message>
    <message>
      <source>Next: compare the pictures below. If the new outlines are right, use the new model.</source>
      <translation>下一步：比较下方图片。如果新的轮廓正确，请使用新模型。</translation>
    </message>
    <message>
      <source>Next: keep the current model. Add a control slide, correct some fields, and try again.</source>
      <translation>下一步：保留当前模型。添加一张对照玻片并修正一些视野后再试。</translation>
    </message>
    <message>
      <source>No Toxoplasma tachyzoites found</source>
      <translation>未检出弓形虫速殖子</translation>
    </message>
    <message>
      <source>No complete square of the grid was found there.</source>
      <translation>该处未找到完整的网格方格。</translation>
    </message>
    <message>
      <source>No count</source>
      <translation>无计数</translation>
    </message>
    <message>
      <source>No field could be examined</source>
      <translation>没有可检查的视野</translation>
    </message>
    <message>
      <source>No field of this slide has findings.</source>
      <translation>此玻片的所有视野均无检出项。</translation>
    </message>
    <message>
      <source>No model is loaded</source>
      <translation>未加载模型</translation>
    </message>
    <message>
      <source>No object selected</source>
      <translation>未选择对象</translation>
    </message>
    <message>
      <source>No other slide needs attention.</source>
      <translation>没有其他需要关注的玻片。</translation>
    </message>
    <message>
      <source>No parasites found</source>
      <translation>未检出寄生虫</translation>
    </message>
    <message>
      <source>No slide has a group. Drop folders named like DMSO/rep1, or use Assays ▸ Groups and replicates.</source>
      <translation>尚无玻片分组。请拖入名称形如 DMSO/rep1 的文件夹，或使用“测定 ▸ 分组与重复”。</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>None found</source>
      <translation>未检出</translation>
    </message>
    <message>
      <source>Not assessable</source>
      <translation>无法评估</translation>
    </message>
    <message>
      <source>Not examined</source>
      <translation>未检查</translation>
    </message>
    <message>
      <source>Not in the sheet: {names}.</source>
      <translation>不在表中：{names}。</translation>
    </message>
    <message>
      <source>Not signed off</source>
      <translation>未签发</translation>
    </message>
    <message>
      <source>Not yet screened</source>
      <translation>尚未筛查</translation>
    </message>
    <message>
      <source>Notes</source>
      <translation>备注</translation>
    </message>
    <message>
      <source>Nucleated cell</source>
      <translation>有核细胞</translation>
    </message>
    <message>
      <source>Nucleated cells infected</source>
      <translation>受感染的有核细胞</translation>
    </message>
    <message>
      <source>Number replicates</source>
      <translation>为重复编号</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>Objective</source>
      <translation>物镜</translation>
    </message>
    <message>
      <source>Objective and camera</source>
      <translation>物镜和相机</translation>
    </message>
    <message>
      <source>Objects reviewed</source>
      <translation>已复核对象</translation>
    </message>
    <message>
      <source>Objects shown</source>
      <translation>显示的对象</translation>
    </message>
    <message>
      <source>Objects still to review: {count:,}</source>
      <translation>仍待复核的对象：{count:,}</translation>
    </message>
    <message>
      <source>Occlusion</source>
      <translation>遮挡图</translation>
    </message>
    <message>
      <source>Only Toxoplasma gondii tachyzoites are looked for. Other organisms, and tissue cysts, are not.</source>
      <translation>仅查找刚地弓形虫速殖子，不查找其他生物体和组织包囊。</translation>
    </message>
    <message>
      <source>Only the classes of the lab's own model were looked for. Other organisms are not looked for.</source>
      <translation>仅查找了实验室自有模型中的类别，不查找其他生物体。</translation>
    </message>
    <message>
      <source>Only what you change is applied to all of them.</source>
      <translation>只有您更改的内容会应用到所有玻片。</translation>
    </message>
    <message>
      <source>Open a backup</source>
      <translation>打开备份</translation>
    </message>
    <message>
      <source>Open a backup…</source>
      <translation>打开备份…</translation>
    </message>
    <message>
      <source>Open fields</source>
      <translation>打开视野</translation>
    </message>
    <message>
      <source>Open folder…</source>
      <translation>打开文件夹…</translation>
    </message>
    <message>
      <source>Open the folder of one or more slides</source>
      <translation>打开包含一张或多张玻片的文件夹</translation>
    </message>
    <message>
      <source>Opening the backup…</source>
      <translation>正在打开备份…</translation>
    </message>
    <message>
      <source>Opening…</source>
      <translation>正在打开…</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>Other objects nearby</source>
      <translation>附近的其他对象</translation>
    </message>
    <message>
      <source>Other organism, refer</source>
      <translation>其他生物体，需转检</translation>
    </message>
    <message>
      <source>Our slides {date}</source>
      <translation>我们的玻片 {date}</translation>
    </message>
    <message>
      <source>Outlines</source>
      <translation>轮廓</translation>
    </message>
    <message>
      <source>Outlines for ImageJ (ROI sets)</source>
      <translation>供 ImageJ 使用的轮廓（ROI 集）</translation>
    </message>
    <message>
      <source>Outlines for QuPath (GeoJSON)</source>
      <translation>供 QuPath 使用的轮廓（GeoJSON）</translation>
    </message>
    <message>
      <source>Oval, with a dark rod beside the nucleus</source>
      <translation>卵圆形，核旁有深色杆状体</translation>
    </message>
    <message>
      <source>Overview</source>
      <translation>概览</translation>
    </message>
    <message>
      <source>Page {page} of {count}</source>
      <translation>第 {page} 页，共 {count} 页</translation>
    </message>
    <message>
      <source>Pan the field</source>
      <translation>平移视野</translation>
    </message>
    <message>
      <source>Parasites</source>
      <translation>寄生虫</translation>
    </message>
    <message>
      <source>Parasites found</source>
      <translation>检出寄生虫</translation>
    </message>
    <message>
      <source>Parasites per field</source>
      <translation>每视野虫体数</translation>
    </message>
    <message>
      <source>Parasites per infected cell</source>
      <translation>每个感染细胞的虫体数</translation>
    </message>
    <message>
      <source>Parasites per mL</source>
      <translation>每 mL 虫体数</translation>
    </message>
    <message>
      <source>Parasites per vacuole</source>
      <translation>每个纳虫泡的虫体数</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>Pixel size</source>
      <translation>像素尺寸</translation>
    </message>
    <message>
      <source>Pixel size…</source>
      <translation>像素尺寸…</translation>
    </message>
    <message>
      <source>Plane and channel</source>
      <translation>焦平面和通道</translation>
    </message>
    <message>
      <source>Plane and channel…</source>
      <translation>焦平面和通道…</translation>
    </message>
    <message>
      <source>Platelet</source>
      <translation>血小板</translation>
    </message>
    <message>
      <source>Plots by group</source>
      <translation>分组图表</translation>
    </message>
    <message>
      <source>Positive</source>
      <translation>阳性</translation>
    </message>
    <message>
      <source>Possible Toxoplasma tachyzoites to review</source>
      <translation>疑似弓形虫速殖子，待复核</translation>
    </message>
    <message>
      <source>Possible parasites to review</source>
      <translation>疑似寄生虫，待复核</translation>
    </message>
    <message>
      <source>Preliminary: this result has not been signed off.</source>
      <translation>初步结果：尚未签发。</translation>
    </message>
    <message>
      <source>Preparing the report…</source>
      <translation>正在生成报告…</translation>
    </message>
    <message>
      <source>Previous field</source>
      <translation>上一视野</translation>
    </message>
    <message>
      <source>Previous tachyzoite</source>
      <translation>上一个速殖子</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>Random sample</source>
      <translation>随机抽样</translation>
    </message>
    <message>
      <source>Reading field {number:,} of {count:,}…</source>
      <translation>正在读取第 {number:,} 个视野，共 {count:,} 个…</translation>
    </message>
    <message>
      <source>Received</source>
      <translation>接收日期</translation>
    </message>
    <message>
      <source>Received on</source>
      <translation>接收日期</translation>
    </message>
    <message>
      <source>Red and blue are swapped</source>
      <translation>红蓝通道互换</translation>
    </message>
    <message>
      <source>Red cell</source>
      <translation>红细胞</translation>
    </message>
    <message>
      <source>Red parts support the most likely class, and blue parts count against it.</source>
      <translation>红色部分支持最可能的类别，蓝色部分则相反。</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Redone: {edit}</source>
      <translation>已重做：{edit}</translation>
    </message>
    <message>
      <source>Reference pictures</source>
      <translation>参考图片</translation>
    </message>
    <message>
      <source>Reference pictures: rendered by the program, not real specimens</source>
      <translation>参考图片：由程序模拟生成，并非真实标本</translation>
    </message>
    <message>
      <source>Remember for this camera, at this objective: {camera}</source>
      <translation>为此相机（使用当前物镜）记住该值：{camera}</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove an excluded region</source>
      <translation>取消排除区域</translation>
    </message>
    <message>
      <source>Remove fields…</source>
      <translation>移除视野…</translation>
    </message>
    <message>
      <source>Remove {count} field</source>
      <translation>移除 {count} 个视野</translation>
    </message>
    <message>
      <source>Remove {count} field from this slide, with its corrections? Your image files are not changed.</source>
      <translation>从此玻片移除 {count} 个视野及其修正吗？图像文件不会改动。</translation>
    </message>
    <message>
      <source>Remove {count} fields</source>
      <translation>移除 {count} 个视野</translation>
    </message>
    <message>
      <source>Remove {count} fields from this slide, with their corrections? Your image files are not changed.</source>
      <translation>从此玻片移除 {count} 个视野及其修正吗？图像文件不会改动。</translation>
    </message>
    <message>
      <source>Rendered parasites missed on your fields</source>
      <translation>在您的视野上漏检的模拟虫体</translation>
    </message>
    <message>
      <source>Reopen</source>
      <translation>撤销签发</translation>
    </message>
    <message>
      <source>Reopen the slide</source>
      <translation>撤销玻片签发</translation>
    </message>
    <message>
      <source>Reopen “{sample_id}”? The signature of {name} is withdrawn, and the audit trail records it.</source>
      <translation>撤销“{sample_id}”的签发吗？{name} 的签名将被撤回，并记入审计追踪。</translation>
    </message>
    <message>
      <source>Reopened</source>
      <translation>曾撤销签发</translation>
    </message>
    <message>
      <source>Reopen…</source>
      <translation>撤销签发…</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replace the earlier export in {directory}?</source>
      <translation>替换 {directory} 中先前的导出吗？</translation>
    </message>
    <message>
      <source>Replicate</source>
      <translation>重复</translation>
    </message>
    <message>
      <source>Replicates, with mean and 95% interval</source>
      <translation>各重复及其均值和 95% 区间</translation>
    </message>
    <message>
      <source>Report of {sample_id}</source>
      <translation>{sample_id} 的报告</translation>
    </message>
    <message>
      <source>Report printed</source>
      <translation>报告打印时间</translation>
    </message>
    <message>
      <source>Report…</source>
      <translation>报告…</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Resume</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Review a random sample</source>
      <translation>随机抽样复核</translation>
    </message>
    <message>
      <source>Review {count} object</source>
      <translation>复核 {count} 个对象</translation>
    </message>
    <message>
      <source>Review {count} objects</source>
      <translation>复核 {count} 个对象</translation>
    </message>
    <message>
      <source>Reviewed {count} of {total}. The corrected count appears after the last.</source>
      <translation>已复核 {count} 个，共 {total} 个。全部完成后显示校正计数。</translation>
    </message>
    <message>
      <source>Round or oval, with a wall, often budding</source>
      <translation>圆形或卵圆形，有细胞壁，常见出芽</translation>
    </message>
    <message>
      <source>Ruler</source>
      <translation>标尺</translation>
    </message>
    <message>
      <source>Sample ID</source>
      <translation>样本编号</translation>
    </message>
    <message>
      <source>Sample sheet or plate map</source>
      <translation>样本表或孔板布局</translation>
    </message>
    <message>
      <source>Sample sheet or plate map…</source>
      <translation>样本表或孔板布局…</translation>
    </message>
    <message>
      <source>Sample {sample_id}</source>
      <translation>样本 {sample_id}</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save as PNG…</source>
      <translation>保存为 PNG…</translation>
    </message>
    <message>
      <source>Save as SVG…</source>
      <translation>保存为 SVG…</translation>
    </message>
    <message>
      <source>Save as microscope</source>
      <translation>保存为显微镜</translation>
    </message>
    <message>
      <source>Save the plot</source>
      <translation>保存图表</translation>
    </message>
    <message>
      <source>Save the report</source>
      <translation>保存报告</translation>
    </message>
    <message>
      <source>Saved as {path}</source>
      <translation>已保存为 {path}</translation>
    </message>
    <message>
      <source>Saved {path}</source>
      <translation>已保存 {path}</translation>
    </message>
    <message>
      <source>Saved: {edit}</source>
      <translation>已保存：{edit}</translation>
    </message>
    <message>
      <source>Scale bar</source>
      <translation>比例尺</translation>
    </message>
    <message>
      <source>Scored by another model: {name}</source>
      <translation>由另一模型评分：{name}</translation>
    </message>
    <message>
      <source>Screen again</source>
      <translation>重新筛查</translation>
    </message>
    <message>
      <source>Screen “{sample_id}” again with the new model?</source>
      <translation>用新模型重新筛查“{sample_id}”吗？</translation>
    </message>
    <message>
      <source>Screening is not finished</source>
      <translation>筛查尚未完成</translation>
    </message>
    <message>
      <source>Screening progress</source>
      <translation>筛查进度</translation>
    </message>
    <message>
      <source>Select</source>
      <translation>选择</translation>
    </message>
    <message>
      <source>Select an object first.</source>
      <translation>请先选择一个对象。</translation>
    </message>
    <message>
      <source>Select several tiles or slides</source>
      <translation>选择多个缩略图或玻片</translation>
    </message>
    <message>
      <source>Semicolons, with decimal commas (1,5)</source>
      <translation>分号分隔，小数用逗号（1,5）</translation>
    </message>
    <message>
      <source>Semicolons, with decimal points (1.5; Switzerland)</source>
      <translation>分号分隔，小数用点（1.5；瑞士）</translation>
    </message>
    <message>
      <source>Sensitivity</source>
      <translation>灵敏度</translation>
    </message>
    <message>
      <source>Sensor</source>
      <translation>传感器</translation>
    </message>
    <message>
      <source>Separators</source>
      <translation>分隔符</translation>
    </message>
    <message>
      <source>Shift or Ctrl</source>
      <translation>Shift 或 Ctrl</translation>
    </message>
    <message>
      <source>Shortcuts</source>
      <translation>快捷键</translation>
    </message>
    <message>
      <source>Show</source>
      <translation>显示</translation>
    </message>
    <message>
      <source>Show data folder</source>
      <translation>显示数据文件夹</translation>
    </message>
    <message>
      <source>Show the &amp;report afterwards</source>
      <translation>随后显示报告(&amp;R)</translation>
    </message>
    <message>
      <source>Sign off</source>
      <translation>签发</translation>
    </message>
    <message>
      <source>Sign off &amp;anyway</source>
      <translation>仍然签发(&amp;A)</translation>
    </message>
    <message>
      <source>Sign off…</source>
      <translation>签发…</translation>
    </message>
    <message>
      <source>Sign-off</source>
      <translation>签发</translation>
    </message>
    <message>
      <source>Signed by</source>
      <translation>签发人</translation>
    </message>
    <message>
      <source>Signed off</source>
      <translation>已签发</translation>
    </message>
    <message>
      <source>Signed off by</source>
      <translation>签发人</translation>
    </message>
    <message>
      <source>Signed off by {name}, {time}. The slide is locked.</source>
      <translation>由 {name} 于 {time} 签发。玻片已锁定。</translation>
    </message>
    <message>
      <source>Slide</source>
      <translation>玻片</translation>
    </message>
    <message>
      <source>Slide details</source>
      <translation>玻片详情</translation>
    </message>
    <message>
      <source>Slides</source>
      <translation>玻片</translation>
    </message>
    <message>
      <source>Slides added from the backup: {added}. Already in the casebook: {skipped}.</source>
      <translation>从备份添加的玻片：{added}。病例库中已有：{skipped}。</translation>
    </message>
    <message>
      <source>Slides shown</source>
      <translation>显示的玻片</translation>
    </message>
    <message>
      <source>Slides to sign off: {count}</source>
      <translation>待签发的玻片：{count}</translation>
    </message>
    <message>
      <source>Slides with the same group and replicate are pooled.</source>
      <translation>组别和重复均相同的玻片将合并统计。</translation>
    </message>
    <message>
      <source>Slides without an assessable field: {count:,}</source>
      <translation>没有可评估视野的玻片：{count:,}</translation>
    </message>
    <message>
      <source>Small</source>
      <translation>小</translation>
    </message>
    <message>
      <source>Software</source>
      <translation>软件</translation>
    </message>
    <message>
      <source>Some of your cells, above their FCGAN translations</source>
      <translation>您的部分细胞，下方为其 FCGAN 转换图</translation>
    </message>
    <message>
      <source>Specimen</source>
      <translation>标本类型</translation>
    </message>
    <message>
      <source>Split off</source>
      <translation>拆分</translation>
    </message>
    <message>
      <source>Square size</source>
      <translation>方格边长</translation>
    </message>
    <message>
      <source>Squares of the grid, by the edge rule</source>
      <translation>网格方格，按压线规则计数</translation>
    </message>
    <message>
      <source>Stain</source>
      <translation>染色</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>开始</translation>
    </message>
    <message>
      <source>Stop learning</source>
      <translation>停止学习</translation>
    </message>
    <message>
      <source>Strongest findings (scale bar {length:g} µm)</source>
      <translation>最明确的检出项（比例尺 {length:g} µm）</translation>
    </message>
    <message>
      <source>Support from the field</source>
      <translation>视野内其他目标的支持</translation>
    </message>
    <message>
      <source>Switch free / intracellular</source>
      <translation>切换游离 / 胞内</translation>
    </message>
    <message>
      <source>System</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Tables</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Tachyzoite</source>
      <translation>速殖子</translation>
    </message>
    <message>
      <source>Tachyzoites</source>
      <translation>速殖子</translation>
    </message>
    <message>
      <source>Tachyzoites are recognized by their size, and nothing in this field shows how large a pixel is. There is no count until the pixel size is set.</source>
      <translation>识别速殖子需要依据其大小，但此视野中没有可判断像素尺寸的信息。设置像素尺寸之前不予计数。</translation>
    </message>
    <message>
      <source>Tachyzoites found: {positive}. None found: {negative}. Needs review: {unresolved}.</source>
      <translation>检出速殖子：{positive}。未检出：{negative}。需要复核：{unresolved}。</translation>
    </message>
    <message>
      <source>Tachyzoites nearby</source>
      <translation>附近的速殖子</translation>
    </message>
    <message>
      <source>That is too little to learn from: {area:.2g} mm² of assessable fields, where {minimum} mm² is the minimum (about three fields at ×1000). Twenty fields or more are better.</source>
      <translation>可供学习的材料太少：可评估视野仅 {area:.2g} mm²，至少需要 {minimum} mm²（×1000 下约三个视野）。最好有二十个以上视野。</translation>
    </message>
    <message>
      <source>The Spanish and Chinese texts are model-translated, and no native speaker has checked them.</source>
      <translation>西班牙语和中文文本由 AI 模型翻译，未经母语者校对。</translation>
    </message>
    <message>
      <source>The backup is written, but lacks moved or changed images ({count}), such as {name}.</source>
      <translation>备份已写入，但缺少被移动或更改的图像（{count} 张），例如 {name}。</translation>
    </message>
    <message>
      <source>The bundled model and the one in use cannot be deleted.</source>
      <translation>内置模型和正在使用的模型不能删除。</translation>
    </message>
    <message>
      <source>The casebook is damaged</source>
      <translation>病例库已损坏</translation>
    </message>
    <message>
      <source>The casebook {path} could not be used. {cause}</source>
      <translation>无法使用病例库 {path}。{cause}</translation>
    </message>
    <message>
      <source>The casebook {path} is damaged. Restart Toxoscope to restore a snapshot.</source>
      <translation>病例库 {path} 已损坏。请重新启动 Toxoscope 以恢复快照。</translation>
    </message>
    <message>
      <source>The casebook {path} is missing.</source>
      <translation>病例库 {path} 不存在。</translation>
    </message>
    <message>
      <source>The cells on this slide suggest about {size:.2g} µm.</source>
      <translation>此玻片上的细胞提示约为 {size:.2g} µm。</translation>
    </message>
    <message>
      <source>The colors look like a Giemsa stain with red and blue swapped. Export the image again as RGB, or correct the order under Plane and channel.</source>
      <translation>颜色像是红蓝通道互换的吉姆萨染色。请重新导出为 RGB，或在“焦平面和通道”中更正顺序。</translation>
    </message>
    <message>
      <source>The damaged file is kept in {directory}. Work done after the snapshot must be repeated. File ▸ Open a backup adds the slides of a backup that you made.</source>
      <translation>损坏的文件保存在 {directory}。快照之后的工作需要重做。“文件 ▸ 打开备份”可添加您所做备份中的玻片。</translation>
    </message>
    <message>
      <source>The disk is full. Free some space and try again.</source>
      <translation>磁盘已满。请释放空间后重试。</translation>
    </message>
    <message>
      <source>The disk is full. Free some space, or choose another disk, and try again.</source>
      <translation>磁盘已满。请释放空间或选择其他磁盘后重试。</translation>
    </message>
    <message>
      <source>The disk is read-only.</source>
      <translation>磁盘为只读。</translation>
    </message>
    <message>
      <source>The disk reported an error, and may be full.</source>
      <translation>磁盘报告错误，可能已满。</translation>
    </message>
    <message>
      <source>The disk that holds the data folder {path} is full. Free some space and start again.</source>
      <translation>数据文件夹 {path} 所在的磁盘已满。请释放空间后重新启动。</translation>
    </message>
    <message>
      <source>The export is written, but some fields lack their pictures ({count}). {reason}</source>
      <translation>导出已写入，但部分视野缺少图片（{count} 个）。{reason}</translation>
    </message>
    <message>
      <source>The field is black or far too dark. Check the lamp and the exposure.</source>
      <translation>视野全黑或过暗。请检查光源和曝光。</translation>
    </message>
    <message>
      <source>The field is out of focus. Focus and photograph it again.</source>
      <translation>视野失焦。请对焦后重新拍摄。</translation>
    </message>
    <message>
      <source>The file or its folder is read-only.</source>
      <translation>文件或其文件夹为只读。</translation>
    </message>
    <message>
      <source>The grid gives the pixel size, so the fields are screened again. Your corrections are kept.</source>
      <translation>像素尺寸由网格确定，因此将重新筛查各视野。您的修正会保留。</translation>
    </message>
    <message>
      <source>The image is a negative</source>
      <translation>图像为负片</translation>
    </message>
    <message>
      <source>The language changes when you next start Toxoscope.</source>
      <translation>语言将在下次启动 Toxoscope 时更改。</translation>
    </message>
    <message>
      <source>The line is {count:.0f} pixels long.</source>
      <translation>线段长 {count:.0f} 像素。</translation>
    </message>
    <message>
      <source>The model’s score of {score:.2f} combines:</source>
      <translation>模型得分 {score:.2f} 综合了：</translation>
    </message>
    <message>
      <source>The new model did better than the current one.</source>
      <translation>新模型的表现优于当前模型。</translation>
    </message>
    <message>
      <source>The new model was not better than the current one.</source>
      <translation>新模型并不优于当前模型。</translation>
    </message>
    <message>
      <source>The next image starts a new slide.</source>
      <translation>下一张图像将开始一张新玻片。</translation>
    </message>
    <message>
      <source>The pixel size is given as {stated:.3g} µm, but the cells suggest {estimated:.3g} µm. There is no count until this is settled.</source>
      <translation>给定的像素尺寸为 {stated:.3g} µm，但细胞提示为 {estimated:.3g} µm。确认之前不予计数。</translation>
    </message>
    <message>
      <source>The report lacks some pictures. {reason}</source>
      <translation>报告缺少部分图片。{reason}</translation>
    </message>
    <message>
      <source>The selected slides are already signed off.</source>
      <translation>所选玻片均已签发。</translation>
    </message>
    <message>
      <source>The sharpest of each region</source>
      <translation>各区域最清晰的一层</translation>
    </message>
    <message>
      <source>The sheet lists {slide} both as {first} and as {second}. Name each slide by its full ID.</source>
      <translation>表中将 {slide} 同时列为 {first} 和 {second}。请使用每张玻片的完整编号。</translation>
    </message>
    <message>
      <source>The sheet names none of the slides. It has names such as {name}, and they have IDs such as {slide}.</source>
      <translation>表中没有任何一张玻片。表中的名称形如 {name}，而玻片编号形如 {slide}。</translation>
    </message>
    <message>
      <source>The size of one pixel</source>
      <translation>一个像素的尺寸</translation>
    </message>
    <message>
      <source>The slide already has a different field from {path}.</source>
      <translation>此玻片已有来自 {path} 的另一个视野。</translation>
    </message>
    <message>
      <source>The slide has been deleted.</source>
      <translation>该玻片已被删除。</translation>
    </message>
    <message>
      <source>The slide has changed since it was signed off. Sign it off again.</source>
      <translation>玻片在签发后已有改动。请重新签发。</translation>
    </message>
    <message>
      <source>The slide has no tachyzoites and nothing to review.</source>
      <translation>此玻片没有速殖子，也没有待复核对象。</translation>
    </message>
    <message>
      <source>The snapshot of {time}</source>
      <translation>{time} 的快照</translation>
    </message>
    <message>
      <source>The snapshot of {time} is damaged too. Choose an earlier one.</source>
      <translation>{time} 的快照也已损坏。请选择更早的快照。</translation>
    </message>
    <message>
      <source>The watched folder {directory} no longer exists, and is no longer watched.</source>
      <translation>被监视的文件夹 {directory} 已不存在，监视已停止。</translation>
    </message>
    <message>
      <source>The {count} selected slides</source>
      <translation>所选的 {count} 张玻片</translation>
    </message>
    <message>
      <source>Theme</source>
      <translation>主题</translation>
    </message>
    <message>
      <source>There are no images in {names}.</source>
      <translation>{names} 中没有图像。</translation>
    </message>
    <message>
      <source>There are no slides yet.</source>
      <translation>尚无玻片。</translation>
    </message>
    <message>
      <source>There is nothing to map yet.</source>
      <translation>尚无可绘制的内容。</translation>
    </message>
    <message>
      <source>This does not look like a micrograph.</source>
      <translation>这看起来不是显微图像。</translation>
    </message>
    <message>
      <source>This is not available for whole slides.</source>
      <translation>此功能不适用于全玻片扫描图像。</translation>
    </message>
    <message>
      <source>This looks like a fluorescence image. Toxoscope needs transmitted light.</source>
      <translation>这看起来是荧光图像。Toxoscope 需要透射光图像。</translation>
    </message>
    <message>
      <source>This looks like a tissue section. Toxoscope finds tachyzoites only in smears, wet mounts and cultures.</source>
      <translation>这看起来是组织切片。Toxoscope 仅在涂片、湿片和培养物中查找速殖子。</translation>
    </message>
    <message>
      <source>This sample is rendered by the program; it is not a real slide.</source>
      <translation>此示例由程序模拟生成，并非真实玻片。</translation>
    </message>
    <message>
      <source>This slide</source>
      <translation>此玻片</translation>
    </message>
    <message>
      <source>This slide has nothing under “{tab}”.</source>
      <translation>此玻片在“{tab}”下没有内容。</translation>
    </message>
    <message>
      <source>Threshold</source>
      <translation>阈值</translation>
    </message>
    <message>
      <source>Tick at least one slide.</source>
      <translation>请至少勾选一张玻片。</translation>
    </message>
    <message>
      <source>Tile size</source>
      <translation>缩略图大小</translation>
    </message>
    <message>
      <source>Time</source>
      <translation>时间</translation>
    </message>
    <message>
      <source>Time frame</source>
      <translation>时间帧</translation>
    </message>
    <message>
      <source>To</source>
      <translation>移至</translation>
    </message>
    <message>
      <source>To review</source>
      <translation>待复核</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>工具栏</translation>
    </message>
    <message>
      <source>Toxoplasma tachyzoites</source>
      <translation>弓形虫速殖子</translation>
    </message>
    <message>
      <source>Toxoplasma tachyzoites found</source>
      <translation>检出弓形虫速殖子</translation>
    </message>
    <message>
      <source>Toxoplasma tachyzoites found in {name}</source>
      <translation>在 {name} 中检出弓形虫速殖子</translation>
    </message>
    <message>
      <source>Toxoscope backups</source>
      <translation>Toxoscope 备份</translation>
    </message>
    <message>
      <source>Toxoscope can learn the look of your stain, optics and camera. Nothing needs to be labelled; controls and your corrections are used if there are any. It takes a few minutes, you can go on working, and the current model is kept.</source>
      <translation>Toxoscope 可以学习您的染色、光学系统和相机的成像特点。无需任何标注；如有对照和您的修正，则会加以利用。学习需要几分钟，期间可继续工作，当前模型会保留。</translation>
    </message>
    <message>
      <source>Toxoscope cannot write to its data folder {path} ({cause}). Make the folder writable, or set the environment variable TOXOSCOPE_HOME to another folder.</source>
      <translation>Toxoscope 无法写入其数据文件夹 {path}（{cause}）。请将该文件夹设为可写，或将环境变量 TOXOSCOPE_HOME 指向其他文件夹。</translation>
    </message>
    <message>
      <source>Toxoscope finds and counts Toxoplasma gondii tachyzoites, stained or unstained. A folder becomes a slide.
Your images are never changed and never leave this computer.</source>
      <translation>Toxoscope 查找并计数染色或未染色的刚地弓形虫速殖子。一个文件夹即一张玻片。
您的图像不会被改动，也不会离开本机。</translation>
    </message>
    <message>
      <source>Toxoscope is a research aid and not a diagnostic device.</source>
      <translation>Toxoscope 是科研辅助工具，不是诊断器械。</translation>
    </message>
    <message>
      <source>Toxoscope is already running with this casebook. Use that window, or close it first.</source>
      <translation>Toxoscope 已在使用此病例库。请使用该窗口，或先将其关闭。</translation>
    </message>
    <message>
      <source>Toxoscope models</source>
      <translation>Toxoscope 模型</translation>
    </message>
    <message>
      <source>Toxoscope needs transmitted light: bright field, phase contrast or DIC.</source>
      <translation>Toxoscope 需要透射光图像：明场、相差或 DIC。</translation>
    </message>
    <message>
      <source>Toxoscope {version} finds Toxoplasma gondii tachyzoites in micrographs.</source>
      <translation>Toxoscope {version} 在显微图像中查找刚地弓形虫速殖子。</translation>
    </message>
    <message>
      <source>True length</source>
      <translation>实际长度</translation>
    </message>
    <message>
      <source>Try a sample</source>
      <translation>试用示例</translation>
    </message>
    <message>
      <source>Twice as long, with brown pigment</source>
      <translation>长度约为两倍，含棕色色素</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Undone: {edit}</source>
      <translation>已撤销：{edit}</translation>
    </message>
    <message>
      <source>Unit of {quantity}</source>
      <translation>{quantity}的单位</translation>
    </message>
    <message>
      <source>Unstained</source>
      <translation>未染色</translation>
    </message>
    <message>
      <source>Update the map</source>
      <translation>更新分布图</translation>
    </message>
    <message>
      <source>Use</source>
      <translation>使用</translation>
    </message>
    <message>
      <source>Use the new model</source>
      <translation>使用新模型</translation>
    </message>
    <message>
      <source>Use this for all new slides</source>
      <translation>用于所有新玻片</translation>
    </message>
    <message>
      <source>Use {size:.3g} µm</source>
      <translation>使用 {size:.3g} µm</translation>
    </message>
    <message>
      <source>Use {size:g} µm anyway</source>
      <translation>仍然使用 {size:g} µm</translation>
    </message>
    <message>
      <source>User</source>
      <translation>用户</translation>
    </message>
    <message>
      <source>User guide</source>
      <translation>用户指南</translation>
    </message>
    <message>
      <source>Using {size:g} µm per pixel, as remembered for {camera}. Another objective needs its own.</source>
      <translation>正在使用为 {camera} 记住的每像素 {size:g} µm。更换物镜后需另行设置。</translation>
    </message>
    <message>
      <source>Vacuole sizes</source>
      <translation>纳虫泡大小</translation>
    </message>
    <message>
      <source>Vacuoles</source>
      <translation>纳虫泡</translation>
    </message>
    <message>
      <source>Vacuoles of 1/2/4/8/16+</source>
      <translation>含 1/2/4/8/16+ 个虫体的纳虫泡</translation>
    </message>
    <message>
      <source>View of the slide</source>
      <translation>玻片视图</translation>
    </message>
    <message>
      <source>Watch a folder…</source>
      <translation>监视文件夹…</translation>
    </message>
    <message>
      <source>Watching {name}</source>
      <translation>正在监视 {name}</translation>
    </message>
    <message>
      <source>Where are the images now?</source>
      <translation>图像现在位于何处？</translation>
    </message>
    <message>
      <source>Whole field</source>
      <translation>整个视野</translation>
    </message>
    <message>
      <source>Whole fields</source>
      <translation>整个视野</translation>
    </message>
    <message>
      <source>Worklist</source>
      <translation>工作列表</translation>
    </message>
    <message>
      <source>Writes CSV tables of the slides, fields and objects, and the audit trail.</source>
      <translation>写出玻片、视野和对象的 CSV 表格以及审计追踪。</translation>
    </message>
    <message>
      <source>YYYY-MM-DD</source>
      <translation>年-月-日</translation>
    </message>
    <message>
      <source>Yeast</source>
      <translation>酵母菌</translation>
    </message>
    <message>
      <source>Your name</source>
      <translation>您的姓名</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>assumed</source>
      <translation>假定值</translation>
    </message>
    <message>
      <source>channel {name}</source>
      <translation>通道 {name}</translation>
    </message>
    <message>
      <source>classifying</source>
      <translation>分类</translation>
    </message>
    <message>
      <source>confirmed</source>
      <translation>已确认</translation>
    </message>
    <message>
      <source>control</source>
      <translation>对照</translation>
    </message>
    <message>
      <source>could not be read</source>
      <translation>无法读取</translation>
    </message>
    <message>
      <source>counted</source>
      <translation>已计入</translation>
    </message>
    <message>
      <source>duplicate of another field</source>
      <translation>与另一视野重复</translation>
    </message>
    <message>
      <source>empty for a smear; Neubauer: 100 µm = 0.1 mm</source>
      <translation>涂片留空；Neubauer 计数板：100 µm = 0.1 mm</translation>
    </message>
    <message>
      <source>empty to keep each slide's own</source>
      <translation>留空则保留各玻片原值</translation>
    </message>
    <message>
      <source>estimated</source>
      <translation>估计值</translation>
    </message>
    <message>
      <source>excluded</source>
      <translation>已排除</translation>
    </message>
    <message>
      <source>farthest from it</source>
      <translation>离其最远</translation>
    </message>
    <message>
      <source>finding cells</source>
      <translation>查找细胞</translation>
    </message>
    <message>
      <source>fluorescence image</source>
      <translation>荧光图像</translation>
    </message>
    <message>
      <source>focal plane {number} of {count}</source>
      <translation>第 {number} 个焦平面，共 {count} 个</translation>
    </message>
    <message>
      <source>for {count} parasite</source>
      <translation>共 {count} 个虫体</translation>
    </message>
    <message>
      <source>for {count} parasites</source>
      <translation>共 {count} 个虫体</translation>
    </message>
    <message>
      <source>frame {number} of {count}</source>
      <translation>第 {number} 帧，共 {count} 帧</translation>
    </message>
    <message>
      <source>from file</source>
      <translation>来自文件</translation>
    </message>
    <message>
      <source>from grid</source>
      <translation>来自网格</translation>
    </message>
    <message>
      <source>from line to line; empty if there is no grid</source>
      <translation>线到线的距离；无网格则留空</translation>
    </message>
    <message>
      <source>from the file or the red cells</source>
      <translation>依据文件或红细胞</translation>
    </message>
    <message>
      <source>image too small</source>
      <translation>图像太小</translation>
    </message>
    <message>
      <source>in the well or flask, such as 200000 or 2e5</source>
      <translation>孔或培养瓶中的数量，如 200000 或 2e5</translation>
    </message>
    <message>
      <source>in use</source>
      <translation>使用中</translation>
    </message>
    <message>
      <source>in {count} field</source>
      <translation>共 {count} 个视野</translation>
    </message>
    <message>
      <source>in {count} fields</source>
      <translation>共 {count} 个视野</translation>
    </message>
    <message>
      <source>infected cell</source>
      <translation>受感染细胞</translation>
    </message>
    <message>
      <source>inverted</source>
      <translation>已反相</translation>
    </message>
    <message>
      <source>loss</source>
      <translation>损失</translation>
    </message>
    <message>
      <source>magnification too low</source>
      <translation>放大倍数太低</translation>
    </message>
    <message>
      <source>model {name}</source>
      <translation>模型 {name}</translation>
    </message>
    <message>
      <source>nearest to the selected cell</source>
      <translation>离所选细胞最近</translation>
    </message>
    <message>
      <source>no complete square</source>
      <translation>没有完整方格</translation>
    </message>
    <message>
      <source>no image</source>
      <translation>无图像</translation>
    </message>
    <message>
      <source>not a micrograph</source>
      <translation>不是显微图像</translation>
    </message>
    <message>
      <source>not assessable</source>
      <translation>无法评估</translation>
    </message>
    <message>
      <source>not counted</source>
      <translation>未计入</translation>
    </message>
    <message>
      <source>not screened yet</source>
      <translation>尚未筛查</translation>
    </message>
    <message>
      <source>not signed off</source>
      <translation>未签发</translation>
    </message>
    <message>
      <source>nucleated cell</source>
      <translation>有核细胞</translation>
    </message>
    <message>
      <source>of {count} correction</source>
      <translation>共 {count} 项修正</translation>
    </message>
    <message>
      <source>of {count} corrections</source>
      <translation>共 {count} 项修正</translation>
    </message>
    <message>
      <source>optional, such as “Bench 2, ×100”</source>
      <translation>可选，例如“2 号台，×100”</translation>
    </message>
    <message>
      <source>optional: parasites for each host cell</source>
      <translation>可选：每个宿主细胞对应的虫体数</translation>
    </message>
    <message>
      <source>or a stage micrometer; most exact</source>
      <translation>或台式测微尺；最准确</translation>
    </message>
    <message>
      <source>other</source>
      <translation>其他</translation>
    </message>
    <message>
      <source>other organism, refer</source>
      <translation>其他生物体，需转检</translation>
    </message>
    <message>
      <source>out of focus</source>
      <translation>失焦</translation>
    </message>
    <message>
      <source>overexposed</source>
      <translation>曝光过度</translation>
    </message>
    <message>
      <source>pixel size does not fit the cells</source>
      <translation>像素尺寸与细胞不符</translation>
    </message>
    <message>
      <source>pixel size unknown</source>
      <translation>像素尺寸未知</translation>
    </message>
    <message>
      <source>red and blue swapped</source>
      <translation>红蓝通道互换</translation>
    </message>
    <message>
      <source>red cell</source>
      <translation>红细胞</translation>
    </message>
    <message>
      <source>score {score:.2f}</source>
      <translation>得分 {score:.2f}</translation>
    </message>
    <message>
      <source>score ≥ {threshold:.2f}</source>
      <translation>得分 ≥ {threshold:.2f}</translation>
    </message>
    <message>
      <source>screening again failed</source>
      <translation>重新筛查失败</translation>
    </message>
    <message>
      <source>set by user</source>
      <translation>用户设置</translation>
    </message>
    <message>
      <source>sharpest of {count} focal planes</source>
      <translation>{count} 个焦平面中最清晰的一层</translation>
    </message>
    <message>
      <source>step</source>
      <translation>步数</translation>
    </message>
    <message>
      <source>tachyzoite</source>
      <translation>速殖子</translation>
    </message>
    <message>
      <source>tissue section</source>
      <translation>组织切片</translation>
    </message>
    <message>
      <source>to review</source>
      <translation>待复核</translation>
    </message>
    <message>
      <source>too dark</source>
      <translation>太暗</translation>
    </message>
    <message>
      <source>translating</source>
      <translation>图像转换</translation>
    </message>
    <message>
      <source>{area} examined, in {assessed:,} of {count:,} field</source>
      <translation>已检查 {area}，{assessed:,} / {count:,} 个视野</translation>
    </message>
    <message>
      <source>{area} examined, in {assessed:,} of {count:,} fields</source>
      <translation>已检查 {area}，{assessed:,} / {count:,} 个视野</translation>
    </message>
    <message>
      <source>{count:,} (95%: {lower:,} to {upper:,})</source>
      <translation>{count:,}（95%：{lower:,} 至 {upper:,}）</translation>
    </message>
    <message>
      <source>{count:,} field: {names}</source>
      <translation>{count:,} 个视野：{names}</translation>
    </message>
    <message>
      <source>{count:,} fields: {names}</source>
      <translation>{count:,} 个视野：{names}</translation>
    </message>
    <message>
      <source>{count:,} objects to review. A random {size} give a corrected count with its interval.</source>
      <translation>有 {count:,} 个对象待复核。随机复核 {size} 个即可得到校正计数及其区间。</translation>
    </message>
    <message>
      <source>{count:,} of {total:,} objects, by t-SNE of the FCGAN’s features</source>
      <translation>{total:,} 个对象中的 {count:,} 个，按 FCGAN 特征的 t-SNE 排布</translation>
    </message>
    <message>
      <source>{count:,} parasite</source>
      <translation>{count:,} 个虫体</translation>
    </message>
    <message>
      <source>{count:,} parasites</source>
      <translation>{count:,} 个虫体</translation>
    </message>
    <message>
      <source>{count:,} slide selected</source>
      <translation>已选择 {count:,} 张玻片</translation>
    </message>
    <message>
      <source>{count:,} slides selected</source>
      <translation>已选择 {count:,} 张玻片</translation>
    </message>
    <message>
      <source>{count:,} tachyzoite</source>
      <translation>{count:,} 个速殖子</translation>
    </message>
    <message>
      <source>{count:,} tachyzoites</source>
      <translation>{count:,} 个速殖子</translation>
    </message>
    <message>
      <source>{count:,} to review</source>
      <translation>{count:,} 个待复核</translation>
    </message>
    <message>
      <source>{count:,} to screen</source>
      <translation>{count:,} 个待筛查</translation>
    </message>
    <message>
      <source>{count} field</source>
      <translation>{count} 个视野</translation>
    </message>
    <message>
      <source>{count} field could not be examined.</source>
      <translation>{count} 个视野无法检查。</translation>
    </message>
    <message>
      <source>{count} field is not screened yet.</source>
      <translation>{count} 个视野尚未筛查。</translation>
    </message>
    <message>
      <source>{count} fields</source>
      <translation>{count} 个视野</translation>
    </message>
    <message>
      <source>{count} fields are not screened yet.</source>
      <translation>{count} 个视野尚未筛查。</translation>
    </message>
    <message>
      <source>{count} fields could not be examined.</source>
      <translation>{count} 个视野无法检查。</translation>
    </message>
    <message>
      <source>{file} could not be read. Save it as XLSX or as CSV UTF-8.</source>
      <translation>无法读取 {file}。请另存为 XLSX 或 CSV UTF-8。</translation>
    </message>
    <message>
      <source>{file} is larger than {size} MB.</source>
      <translation>{file} 大于 {size} MB。</translation>
    </message>
    <message>
      <source>{file} is neither a sample sheet, with columns named slide and group, nor a plate map, with rows A, B, … and columns 1, 2, ….</source>
      <translation>{file} 既不是样本表（含 slide 和 group 两列），也不是孔板布局（行 A、B…，列 1、2…）。</translation>
    </message>
    <message>
      <source>{file}, row {row}: {name} has no group. Fill in every row.</source>
      <translation>{file} 第 {row} 行：{name} 没有组别。请填写每一行。</translation>
    </message>
    <message>
      <source>{name} cannot be read as an image.</source>
      <translation>{name} 无法作为图像读取。</translation>
    </message>
    <message>
      <source>{name} has been moved or deleted.</source>
      <translation>{name} 已被移动或删除。</translation>
    </message>
    <message>
      <source>{name} has changed since it was screened. Locate the original.</source>
      <translation>{name} 在筛查后已被更改。请查找原文件。</translation>
    </message>
    <message>
      <source>{name} is not a Toxoscope backup, or is damaged.</source>
      <translation>{name} 不是 Toxoscope 备份，或已损坏。</translation>
    </message>
    <message>
      <source>{name}. Scale bar {length:g} µm.</source>
      <translation>{name}。比例尺 {length:g} µm。</translation>
    </message>
    <message>
      <source>{name}: {before} tachyzoites before, {after} after</source>
      <translation>{name}：之前 {before} 个速殖子，之后 {after} 个</translation>
    </message>
    <message>
      <source>{path} cannot be read, because this user account lacks permission.</source>
      <translation>无法读取 {path}，因为当前用户没有权限。</translation>
    </message>
    <message>
      <source>{path} cannot be written, because its folder is read-only.</source>
      <translation>无法写入 {path}，因为其文件夹为只读。</translation>
    </message>
    <message>
      <source>{path} cannot be written.</source>
      <translation>无法写入 {path}。</translation>
    </message>
    <message>
      <source>{path} cannot be written. If it is open in Excel or another program, close it.</source>
      <translation>无法写入 {path}。如果它已在 Excel 或其他程序中打开，请将其关闭。</translation>
    </message>
    <message>
      <source>{path} cannot be written. It is read-only, or open in another program.</source>
      <translation>无法写入 {path}。它是只读的，或已在其他程序中打开。</translation>
    </message>
    <message>
      <source>{path} is damaged, or is not a casebook.</source>
      <translation>{path} 已损坏，或不是病例库。</translation>
    </message>
    <message>
      <source>{path} is damaged. Choose another folder.</source>
      <translation>{path} 已损坏。请选择其他文件夹。</translation>
    </message>
    <message>
      <source>{path} is not a Toxoscope casebook.</source>
      <translation>{path} 不是 Toxoscope 病例库。</translation>
    </message>
    <message>
      <source>{path} is not from an earlier export, or was edited since, so it will not be replaced. Move it, or choose another folder.</source>
      <translation>{path} 并非来自先前的导出，或之后被编辑过，因此不会被替换。请将其移走，或选择其他文件夹。</translation>
    </message>
    <message>
      <source>{path} was written by a newer Toxoscope. Update this one to open it.</source>
      <translation>{path} 由较新版本的 Toxoscope 写入。请更新后再打开。</translation>
    </message>
    <message>
      <source>{quantity}: enter a number from {minimum} to {maximum} {unit}.</source>
      <translation>{quantity}：请输入 {minimum} 至 {maximum} {unit} 之间的数字。</translation>
    </message>
    <message>
      <source>{quantity}: “{text}” can be read in two ways. Which do you mean?</source>
      <translation>{quantity}：“{text}”有两种理解。您指的是哪一个？</translation>
    </message>
    <message>
      <source>{sample:,} of {population:,} objects to review</source>
      <translation>{population:,} 个待复核对象中的 {sample:,} 个</translation>
    </message>
    <message>
      <source>“{name}” was trained from boxes, and learns only from more boxes.</source>
      <translation>“{name}”由边界框训练而成，只能从更多边界框中学习。</translation>
    </message>
    <message>
      <source>“{sample_id}” is signed off. Reopen it first.</source>
      <translation>“{sample_id}”已签发。请先撤销签发。</translation>
    </message>
    <message>
      <source>“{sample_id}” is signed off. Reopen it to change it.</source>
      <translation>“{sample_id}”已签发。如需更改，请先撤销签发。</translation>
    </message>
    <message>
      <source>✓ reviewed</source>
      <translation>✓ 已复核</translation>
    </message>
  </context>
</TS>
